#include <vigil/nats/cluster.hpp>

#include <algorithm>
#include <thread>

#include "feed.hpp"
#include "lease.hpp"

namespace vigil::nats {

std::shared_ptr<const detail::site> cluster::open(const cluster_options& options,
                                                  std::vector<detail::part_type> parts) {
    return std::make_shared<const detail::site>(options, std::move(parts));
}

const std::vector<placement>& cluster::placements() const { return site_->layout.placements; }

std::vector<partition_status> cluster::status() const {
    const detail::jetstream server{site_->link};
    std::vector<partition_status> all;
    for (std::uint32_t number = 0; number < site_->layout.partitions; ++number) {
        const detail::message stored = server.last(site_->naming.lease(number));
        const auto record = detail::lease_record::in(stored);
        const detail::progress& reached = record.reached;
        const std::uint64_t last = std::max(reached.read, server.bounds(site_->naming.input(number).stream).last);

        partition_status& made = all.emplace_back();
        made.owner = record.owner_name;
        made.epoch = record.epoch;
        if (stored) made.renewed = timestamp{std::chrono::nanoseconds{natsMsg_GetTime(stored.get())}};
        made.lag = last - reached.read;
        made.unsaved = last - std::min(last, record.saved.book.read);
        made.time = detail::core::if_started(reached.time);
        if (reached.waiting_for != 0) made.waiting_for = reached.waiting_for;
        made.is_idle = made.lag == 0 && reached.is_settled;
    }
    return all;
}

// A JSON message stays in its stream until the partitions have its events.
bool cluster::wait_until_idle(std::chrono::milliseconds limit) const {
    const detail::jetstream server{site_->link};
    for (const auto began = detail::steady_clock::now();; std::this_thread::sleep_for(std::chrono::milliseconds{50})) {
        if (server.bounds(site_->naming.json({}).stream).messages == 0 &&
            std::ranges::all_of(status(), &partition_status::is_idle))
            return true;
        if (detail::since(began) >= limit) return false;
    }
}

void cluster::retire(unsigned publisher) const {
    if (publisher != detail::timeless_publisher) detail::require_publisher(publisher);
    const detail::jetstream server{site_->link};
    detail::feed{*site_, server, publisher}.finish();
}

}  // namespace vigil::nats
