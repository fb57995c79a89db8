#include "roll_call.hpp"

#include <algorithm>

#include "fenced_subject.hpp"

namespace vigil::nats::detail {

roll_call::roll_call(const crew& team)
    : team_(team),
      own_{durable::detail::random_id(), core::to_timestamp(std::chrono::system_clock::now()), team.options.lease},
      heard_(team.here.link.subscribe(team.here.naming.heartbeats())),
      thread_([this](const std::stop_token& stop) { core::quietly([&] { run(stop); }); }) {}  // the owners report it

void roll_call::run(const std::stop_token& stop) {
    const connection& link = team_.here.link;
    for (auto next_beat = steady_clock::now(); !stop.stop_requested();) {
        if (steady_clock::now() >= next_beat) {
            link.send(heard_.subject(), encoded(own_));
            next_beat = steady_clock::now() + team_.beat();
        }
        const auto left = std::chrono::ceil<milliseconds>(next_beat - steady_clock::now());
        if (const message given = heard_.next(std::min(left, milliseconds{100})))
            core::quietly([&] { hear(decoded<heartbeat>(given.data())); });
    }
    link.send(heard_.subject(), encoded(heartbeat{own_.id}));
}

void roll_call::hear(const heartbeat& beat) {
    const std::scoped_lock lock{mutex_};
    if (beat.id == own_.id) {
        echoes_ = std::min(echoes_ + 1, crew::beats_per_lease + 1);
        for (auto& [id, each] : peers_) each.left -= team_.beat();
    }
    peers_[beat.id] = {beat.started, beat.lease};
    std::erase_if(peers_, [](const auto& each) { return each.second.left <= milliseconds::zero(); });
}

roll_call::view roll_call::look() const {
    const std::scoped_lock lock{mutex_};
    view seen{{}, echoes_ > crew::beats_per_lease};
    if (echoes_ <= 2) return seen;
    for (const auto& [id, each] : peers_) seen.alive.push_back(id);
    std::ranges::sort(seen.alive, {}, [&](std::uint64_t id) { return std::pair{peers_.at(id).started, id}; });
    return seen;
}

}  // namespace vigil::nats::detail
