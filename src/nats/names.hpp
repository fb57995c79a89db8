// The streams and subjects of a cluster. Apart from its checked name they hold only numbers, never a user's text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vigil/nats/reader.hpp>

namespace vigil::nats::detail {

struct address {
    std::string stream;
    std::string subject;
};

class names {
public:
    // Throws std::invalid_argument.
    explicit names(std::string cluster);

    const std::string& cluster() const { return cluster_; }

    address input(std::uint32_t partition) const { return own("in", partition); }
    address lease(std::uint32_t partition) const { return own("lease", partition); }
    address json(std::string_view tail) const { return in("json", tail); }
    address state(std::string_view tail) const { return in("state", tail); }
    address pieces(std::string_view tail) const { return in("pieces", tail); }
    address out(output which, std::string_view tail) const {
        return in(which == output::matches ? "matches" : which == output::notices ? "notices" : "dead", tail);
    }
    std::string heartbeats() const { return fmt::format("vigil.{}.workers", cluster_); }

private:
    address own(std::string_view kind, std::uint32_t partition) const {
        return {fmt::format("{}_{}_{}", cluster_, kind, partition), in(kind, std::to_string(partition)).subject};
    }
    address in(std::string_view stream, std::string_view tail) const {
        return {fmt::format("{}_{}", cluster_, stream), fmt::format("vigil.{}.{}.{}", cluster_, stream, tail)};
    }

    std::string cluster_;
};

}  // namespace vigil::nats::detail
