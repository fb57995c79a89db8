#include <vigil/live/step_filter.hpp>

#include <utility>

namespace vigil::live::detail {

bool step_watch::observe(instant now) {
    system_time_ = clock_->system();
    const nanoseconds offset = system_time_.time_since_epoch() - now.time_since_epoch();
    const nanoseconds step = offset - offset_.value_or(offset);
    if (offset_ && abs(step) < least_step) return false;
    if (clock_->steady() - now > least_step / 100) return false;  // interrupted between the two readings
    offset_ = offset;
    total_ += step;
    return step != step.zero();
}

// Events stamped on either side of the step may come in any order, so the choice stays open for a while.
void step_filter::judge(timestamp stamp, timestamp expected, nanoseconds steps, instant now) {
    if (steps != steps_seen_) {
        alternative_ = correction_ + steps - std::exchange(steps_seen_, steps);
        deciding_until_ = now + std::chrono::seconds{1};
    }
    const nanoseconds step = abs(alternative_ - correction_);
    if (is_deciding(now) && is_in_range(stamp - alternative_) && abs(stamp - alternative_ - expected) < step / 4) {
        std::swap(correction_, alternative_);
    }
}

}  // namespace vigil::live::detail
