// The engine's notion of time: nanoseconds since the Unix epoch, moved only by the host.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace vigil {

using timestamp = std::chrono::sys_time<std::chrono::nanoseconds>;

namespace detail {

// The deadline of something that waits for ever, and the time of an engine that has seen nothing.
inline constexpr timestamp never = timestamp::max();
inline constexpr timestamp dawn = timestamp::min();

template <class T>
inline constexpr bool is_duration = false;
template <class Rep, class Period>
inline constexpr bool is_duration<std::chrono::duration<Rep, Period>> = true;

template <class T>
inline constexpr bool is_system_time = false;
template <class Duration>
inline constexpr bool is_system_time<std::chrono::sys_time<Duration>> = true;

// Saturates, so that hours::max() means "for ever" and a wild stamp cannot wrap round to a plausible one.
template <class Rep, class Period>
constexpr std::chrono::nanoseconds to_nanoseconds(std::chrono::duration<Rep, Period> span) {
    using std::chrono::nanoseconds;
    using scale = std::ratio_divide<Period, std::nano>;
    if constexpr (std::is_integral_v<Rep> && scale::den == 1) {
        std::int64_t count = 0;
        if (__builtin_mul_overflow(span.count(), scale::num, &count)) [[unlikely]] {
            return span > span.zero() ? nanoseconds::max() : nanoseconds::min();
        }
        return nanoseconds{count};
    } else {
        const std::chrono::duration<long double, std::nano> wide = span;
        if (wide.count() >= static_cast<long double>(nanoseconds::max().count())) return nanoseconds::max();
        if (!(wide.count() > static_cast<long double>(nanoseconds::min().count()))) return nanoseconds::min();
        return std::chrono::round<nanoseconds>(wide);
    }
}

template <class Duration>
constexpr timestamp to_timestamp(std::chrono::sys_time<Duration> time) {
    return timestamp{to_nanoseconds(time.time_since_epoch())};
}

template <class T>
concept point_in_time = std::is_base_of_v<std::chrono::sys_time<typename T::duration>, T>;

template <class Other>
    requires(!point_in_time<Other>)
constexpr auto to_timestamp(const Other&) {
    static_assert(point_in_time<Other>,
                  "this needs a point in time: pass a timestamp, such as timestamp{2s}, or any std::chrono::sys_time.");
    return timestamp{};
}

constexpr std::optional<timestamp> if_ever(timestamp due) { return due != never ? std::optional{due} : std::nullopt; }
constexpr std::optional<timestamp> if_started(timestamp now) { return now != dawn ? std::optional{now} : std::nullopt; }

// Of plain numbers, by value: only then is g++ sure to use no branch and no memory.
constexpr timestamp sooner(timestamp a, timestamp b) {
    const std::int64_t first = a.time_since_epoch().count();
    const std::int64_t second = b.time_since_epoch().count();
    return timestamp{std::chrono::nanoseconds{second < first ? second : first}};
}

constexpr timestamp later_by(timestamp start, std::chrono::nanoseconds span) {
    std::int64_t count = 0;
    if (__builtin_add_overflow(start.time_since_epoch().count(), span.count(), &count)) [[unlikely]]
        return never;
    return timestamp{std::chrono::nanoseconds{count}};
}

}  // namespace detail
}  // namespace vigil
