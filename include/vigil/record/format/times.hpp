// Times as they are recorded. All are read in integers, and digits past the nanosecond are dropped.
#pragma once

#include <vigil/core/time.hpp>
#include <vigil/record/format/numbers.hpp>
#include <vigil/record/format/time_zone.hpp>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace vigil::record {
namespace detail {

struct time_unit {
    std::size_t decimals;  // that reach down to a nanosecond
    const char* name;
};

template <class Unit>
inline constexpr std::optional<time_unit> unit_of{};
template <>
inline constexpr std::optional<time_unit> unit_of<std::chrono::seconds>{{9, "seconds"}};
template <>
inline constexpr std::optional<time_unit> unit_of<std::chrono::milliseconds>{{6, "milliseconds"}};
template <>
inline constexpr std::optional<time_unit> unit_of<std::chrono::microseconds>{{3, "microseconds"}};
template <>
inline constexpr std::optional<time_unit> unit_of<std::chrono::nanoseconds>{{0, "nanoseconds"}};

template <class Unit>
inline std::optional<std::chrono::nanoseconds> parse_duration(std::string_view text) {
    const auto nanoseconds = parse_scaled<unit_of<Unit>->decimals, excess_decimals::dropped>(text);
    return nanoseconds ? std::optional{std::chrono::nanoseconds{*nanoseconds}} : std::nullopt;
}

template <class Unit>
VIGIL_INLINE bool parse_duration_quickly(padded_view field, std::chrono::nanoseconds& elapsed) {
    std::int64_t count = 0;
    const bool is_read = parse_scaled_quickly<unit_of<Unit>->decimals>(field, count);
    elapsed = std::chrono::nanoseconds{count};
    return is_read;
}

// std::chrono::seconds, milliseconds, microseconds or nanoseconds.
template <class Unit>
concept recorded_unit = unit_of<Unit>.has_value();

}  // namespace detail

template <detail::recorded_unit Unit>
struct unix_time {
    static constexpr bool numeric = true;

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const {
        const auto elapsed = detail::parse_duration<Unit>(text);
        return elapsed ? std::optional{timestamp{*elapsed}} : std::nullopt;
    }
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, timestamp& time) const {
        std::chrono::nanoseconds elapsed{};
        if (!detail::parse_duration_quickly<Unit>(field, elapsed)) return false;
        time = timestamp{elapsed};
        return true;
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        return "Unix time in " + std::string{detail::unit_of<Unit>->name};
    }
};

// since_midnight<std::chrono::seconds>{2012y / June / 21, "America/New_York"}
// The count is a reading of the wall clock: 34200 seconds is 09:30, also on a day when the clocks change.
template <detail::recorded_unit Unit>
class since_midnight {
public:
    static constexpr bool numeric = true;

    explicit since_midnight(std::chrono::sys_days day, time_zone zone = {})
        : day_{day}, zone_{zone}, steady_midnight_{zone.to_utc(day_)} {
        if (steady_midnight_ && zone.to_utc(day_ + longest_day) != *steady_midnight_ + longest_day) {
            steady_midnight_.reset();
        }
    }

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const {
        const auto elapsed = detail::parse_duration<Unit>(text);
        return elapsed && is_within_day(*elapsed) ? zone_.to_utc(day_ + *elapsed) : std::nullopt;
    }
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, timestamp& time) const {
        std::chrono::nanoseconds elapsed{};
        if (!steady_midnight_ || !detail::parse_duration_quickly<Unit>(field, elapsed) || !is_within_day(elapsed))
            return false;
        time = *steady_midnight_ + elapsed;
        return true;
    }
    [[nodiscard]] std::string expected(std::string_view found) const {
        if (since_midnight{std::chrono::sys_days{}}.parse(found)) return zone_.expected();
        return std::string{"a time of day in "} + detail::unit_of<Unit>->name + " since midnight";
    }

private:
    static constexpr std::chrono::hours longest_day{25};

    static bool is_within_day(std::chrono::nanoseconds elapsed) {
        return elapsed.count() >= 0 && elapsed < longest_day;
    }

    timestamp day_;
    time_zone zone_;
    std::optional<timestamp>
        steady_midnight_;  // unless the clocks change that day, which spares a look-up for each row
};

enum class date_order { unknown, day_first, month_first };

// ISO 8601 and its relatives: 2025-07-17T07:05:09.035Z, 2014.01.01 22:00:58, 20200101 170000065, 20/03/2021 00:22.
struct date_time {
    time_zone zone{};                        // of times that give none
    date_order order = date_order::unknown;  // of dates that end with the year; if unknown, 01/02/2024 is refused

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const;
    [[nodiscard]] std::string expected(std::string_view found) const;
};

// Any format of Howard Hinnant's date::parse, such as "%d %b %Y %T". Much slower than the others.
struct time_pattern {
    std::string pattern;
    time_zone zone{};  // unless the pattern has %z

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const;
    [[nodiscard]] std::string expected(std::string_view found) const;
};

}  // namespace vigil::record
