#include <vigil/live/pause_watch.hpp>

namespace vigil::live::detail {

bool pause_watch::observe(instant now) {
    constexpr nanoseconds usual_delay = std::chrono::milliseconds{2};  // epoll's timeout is in whole milliseconds

    const bool was_paused = now - usual_delay > expected_;
    if (was_paused) {
        // It began at some time during the sleep. A slight delay is more likely a busy machine than a long pause.
        const nanoseconds length = std::min(now - previous_, 4 * (now - expected_));
        pause_ = std::max(length, resumed_ + pause_ - now);
        resumed_ = now;
        overslept_ += now - expected_;
        expected_ = now;
        if (counted_ == previous_) settled_awake_ = awake(now);
    }
    late_polls_in_a_row_ = was_paused ? late_polls_in_a_row_ + 1 : 0;
    if (now >= respite_ends()) {
        counted_ = now;
    } else if (late_polls_in_a_row_ > 3 || awake(now) - settled_awake_ > 10 * (respite_ends() - resumed_)) {
        // A host that keeps being late must get on all the same. It has at least read its input since the last poll.
        counted_ = previous_;
    }
    previous_ = now;
    return was_paused;
}

}  // namespace vigil::live::detail
