// Keeps a step of the system clock out of a source's stamps.
//
// A source that stamps by this machine's clock shows it by jumping just as that clock has. Any other is left alone.
#pragma once

#include <vigil/live/host_clock.hpp>
#include <vigil/live/saving.hpp>

#include <optional>

namespace vigil::live::detail {

// Anything shorter passes for jitter.
inline constexpr nanoseconds least_step = std::chrono::milliseconds{10};

// The sum of the system clock's steps so far.
class step_watch {
public:
    explicit step_watch(const host_clock& clock) : clock_(&clock) { static_cast<void>(observe(clock.steady())); }

    // `now` has just been read. Returns whether the system clock has stepped.
    bool observe(instant now);

    nanoseconds total() const { return total_; }
    timestamp system_time() const { return system_time_; }

    // The steady clock may be another, so the next reading shows no step.
    void forget_offset() { offset_.reset(); }
    void persist(auto& archive) { archive(total_); }

private:
    const host_clock* clock_;
    timestamp system_time_;
    std::optional<nanoseconds> offset_;  // of the system clock from the steady one
    nanoseconds total_{};
};

class step_filter {
public:
    nanoseconds correction() const { return correction_; }
    bool is_deciding(instant now) const { return now < deciding_until_; }

    void ignore(nanoseconds steps) { steps_seen_ = steps; }
    // `expected` is the time that the source would be giving now, had nothing happened.
    void judge(timestamp stamp, timestamp expected, nanoseconds steps, instant now);

    void persist(auto& archive) {
        archive(correction_, alternative_, steps_seen_);
        persist_instants(archive, deciding_until_);
    }

private:
    nanoseconds correction_{};
    nanoseconds alternative_{};
    nanoseconds steps_seen_{};
    instant deciding_until_ = not_yet;
};

}  // namespace vigil::live::detail
