// cluster{options, parts...}: a connection to the servers, and the rules that every publisher and worker agrees on.
#pragma once

#include <chrono>
#include <memory>
#include <utility>
#include <vector>
#include <vigil/nats/options.hpp>
#include <vigil/nats/parts.hpp>
#include <vigil/nats/status.hpp>

namespace vigil::nats {
namespace detail {
struct site;
}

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
