// cluster{options, parts...}: a connection to the servers, and the rules that every publisher and worker agrees on.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/nats/options.hpp>
#include <vigil/nats/parts.hpp>

namespace vigil::nats {
namespace detail {
struct site;
}

struct placement {
    std::string part;
    std::optional<std::size_t> partition;  // none if it is spread over all
    std::string reason;                    // why it is not spread
    std::size_t stage = 0;                 // it may hear what the parts of earlier stages emit
};

// As its owner last reported it.
struct partition_status {
    std::string owner;                    // empty if it has none
    std::uint64_t epoch = 0;              // how often it has been taken
    std::optional<timestamp> renewed;     // by the server's clock
    std::uint64_t lag = 0;                // messages of its input that it has not read
    std::uint64_t unsaved = 0;            // those that a new owner would have to read
    std::optional<timestamp> time;        // up to which its matches are published
    std::optional<unsigned> waiting_for;  // the publisher that is furthest behind
    bool is_idle = false;                 // it has done all that it can with its input
};

// Copies share the connection, and any thread may use them.
class cluster {
public:
    // Connects, and makes the cluster's streams if it is new. Throws cluster_error, or a std::invalid_argument that
    // names an option that cannot be right.
    template <class... Parts>
    explicit cluster(const cluster_options& options, Parts... parts)
        : site_(open(options, {detail::part_type_of(live::detail::hinted{std::move(parts)})...})) {}

    // One for each part, in order.
    [[nodiscard]] const std::vector<placement>& placements() const;

    // One for each partition, in order.
    [[nodiscard]] std::vector<partition_status> status() const;

    // Returns true once the matches of everything that has been flushed are in their stream, as far as the slowest
    // publisher has let time move.
    [[nodiscard]] bool wait_until_idle(std::chrono::milliseconds limit) const;

    // Stops waiting for a publisher that will not come back.
    void retire(unsigned publisher) const;

    [[nodiscard]] const std::shared_ptr<const detail::site>& shared() const { return site_; }

private:
    static std::shared_ptr<const detail::site> open(const cluster_options& options,
                                                    std::vector<detail::part_type> parts);

    std::shared_ptr<const detail::site> site_;
};

}  // namespace vigil::nats
