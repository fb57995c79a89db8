// A lane has the turn when every other has shown a later position than its own, and keeps it until it shows a later one
// itself. So there is no lock to pass on, and a lane that is behind all others never waits.
#include <algorithm>

#include "lane.hpp"
#include "patience.hpp"

namespace vigil::live::detail {
namespace {

thread_local lane* acting_lane = nullptr;  // NOLINT(*-avoid-non-const-global-variables): a callback has no other clue

// Most callbacks are over long before a thread could fall asleep.
void lock_soon(std::mutex& mutex) {
    constexpr int tries = 100;
    for (int tried = 0; tried < tries; ++tried, relax()) {
        if (mutex.try_lock()) return;
    }
    mutex.lock();
}

}  // namespace

lane* lane::acting() { return acting_lane; }

bool lane::takes_lock() const {
    return shared_.options.order == ordering::as_found && !shared_.parts[part_].is_self_contained;
}

void lane::enter() {
    if (callbacks_deep_++ != 0) return;
    if (!shared_.in_round) {
        shared_.engaged = true;
    } else if (takes_lock()) {
        lock_soon(shared_.callbacks);
    } else if (!shared_.parts[part_].is_self_contained) {
        await_turn();
    }
    interrupted_ = std::exchange(acting_lane, this);
}

// What was emitted waits for its turn only now, when no other lane is kept from getting there.
void lane::leave() {
    if (--callbacks_deep_ != 0) return;
    acting_lane = interrupted_;
    if (!shared_.in_round) {
        shared_.engaged = false;
        return;
    }
    if (takes_lock()) shared_.callbacks.unlock();
    if (core_.unfinished) collect();
}

void lane::await_turn() {
    if (tick_ >= others_at_ && shared_.in_round) wait_for_others();
}

std::uint64_t lane::draw_in_turn() {
    await_turn();
    return shared_.emitted.draw();
}

void lane::wait_for_others() {
    std::optional<position> mine;
    patience waiter{shared_, home_.has_news};
    std::uint64_t slowest = beyond_all;
    for (const auto& other : shared_.lanes) {
        if (other.get() == this) continue;
        std::uint64_t tick = 0;
        for (; (tick = other->beacon_.tick()) <= tick_; waiter.pause()) {
            if (!mine) show(mine.emplace(here()));
            if (tick == tick_ && *mine < other->beacon_.read()) break;
            for (lane* later : home_.lanes) {
                if (later->stage_ > stage_ && later->advance(*mine)) waiter.renew();
            }
        }
        slowest = std::min(slowest, tick);
    }
    others_at_ = slowest;
}

position lane::here() const {
    position found{{tick_, core_.now, serial_}, part_, {}, number_};
    if (core_.instance != nullptr && instances != nullptr) {
        found.rank = {1, instances->find({*core_.instance}).number};
    } else {
        const std::uint64_t pass = static_cast<std::uint64_t>(attending.pass) << 32U | attending.view;
        found.rank = {pass, attending.since.event, attending.since.serial};
    }
    return found;
}

void lane::show(const position& reached) {
    if (reached == shown_) return;
    beacon_.show(shown_ = reached);
    home_.has_news = true;
}

}  // namespace vigil::live::detail
