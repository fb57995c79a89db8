// What the engine needs to know of calendars: when something is next due, and whether a period is on.
#pragma once

#include <concepts>
#include <cstdint>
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

// The stretch that the engine's time is in. One comparison shows that it still is, even if a restore has set it back.
class current_stretch {
public:
    VIGIL_INLINE bool is_on(const periodic auto& period, timestamp now) {
        if (since_look_up(now) >= length_) [[unlikely]]
            look_up(period, now);
        return on_;
    }

private:
    std::uint64_t since_look_up(timestamp time) const {
        return static_cast<std::uint64_t>(time.time_since_epoch().count()) - looked_up_;
    }

    [[gnu::noinline]] void look_up(const periodic auto& period, timestamp now) {
        const stretch found = period.stretch_at(now);
        on_ = found.on;
        looked_up_ = static_cast<std::uint64_t>(now.time_since_epoch().count());
        length_ = found.until > now ? since_look_up(found.until) : 0;
    }

    std::uint64_t looked_up_ = 0;
    std::uint64_t length_ = 0;
    bool on_ = false;
};

}  // namespace detail
}  // namespace vigil
