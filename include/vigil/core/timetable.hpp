// What the engine needs to know of calendars: when something is next due, and whether a period is on.
#pragma once

#include <concepts>
#include <string>
#include <vigil/core/inline.hpp>
#include <vigil/core/time.hpp>

namespace vigil {

// A time during which a period does not change. It may go on unchanged after `until`.
struct stretch {
    bool on = false;
    timestamp from;
    timestamp until;

    bool operator==(const stretch&) const = default;
};

// A schedule or a span of business time. next_after(t) is later than t, and does not fall as t rises.
template <class T>
concept timetable = requires(const T& table, timestamp start) {
    { table.next_after(start) } -> std::same_as<timestamp>;
    { table.describe() } -> std::convertible_to<std::string>;
    requires std::equality_comparable<T>;
};

template <class T>
concept periodic = requires(const T& period, timestamp time) {
    { period.stretch_at(time) } -> std::same_as<stretch>;
    { period.describe() } -> std::convertible_to<std::string>;
    requires std::equality_comparable<T>;
};

namespace detail {

// The stretch that the engine's time is in. That time only moves forward, so one comparison shows that it still is.
class current_stretch {
public:
    VIGIL_INLINE bool is_on(const periodic auto& period, timestamp now) {
        if (now >= until_) [[unlikely]]
            look_up(period, now);
        return on_;
    }

    timestamp until() const { return until_; }

private:
    [[gnu::noinline]] void look_up(const periodic auto& period, timestamp now) {
        const stretch found = period.stretch_at(now);
        on_ = found.on;
        until_ = found.until;
    }

    timestamp until_ = dawn;
    bool on_ = false;
};

}  // namespace detail
}  // namespace vigil
