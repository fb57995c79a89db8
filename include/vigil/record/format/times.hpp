// Times as they are recorded. All are read in integers, and digits past the nanosecond are dropped.
#pragma once

#include <vigil/core/time.hpp>
#include <vigil/record/format/numbers.hpp>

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

}  // namespace detail

// std::chrono::seconds, milliseconds, microseconds or nanoseconds.
template <class Unit>
concept recorded_unit = detail::unit_of<Unit>.has_value();

template <recorded_unit Unit>
struct unix_time {
    static constexpr bool numeric = true;

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const {
        const auto elapsed = detail::parse_duration<Unit>(text);
        return elapsed ? std::optional{timestamp{*elapsed}} : std::nullopt;
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        return "Unix time in " + std::string{detail::unit_of<Unit>->name};
    }
};

// since_midnight<std::chrono::seconds>{2012y / June / 21, -4h}
template <recorded_unit Unit>
struct since_midnight {
    static constexpr bool numeric = true;
    static constexpr std::chrono::hours longest_day{25};

    std::chrono::sys_days day;
    std::chrono::minutes utc_offset{};

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const {
        const auto elapsed = detail::parse_duration<Unit>(text);
        if (!elapsed || *elapsed < elapsed->zero() || *elapsed >= longest_day) return std::nullopt;
        return day - utc_offset + *elapsed;
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        return std::string{"a time of day in "} + detail::unit_of<Unit>->name + " since midnight";
    }
};

enum class date_order { unknown, day_first, month_first };

// ISO 8601 and its relatives: 2025-07-17T07:05:09.035Z, 2014.01.01 22:00:58, 20200101 170000065, 20/03/2021 00:22.
struct date_time {
    std::chrono::minutes utc_offset{};       // of times that give none
    date_order order = date_order::unknown;  // of dates that end with the year; if unknown, 01/02/2024 is refused

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const;
    [[nodiscard]] std::string expected(std::string_view found) const;
};

// Any format of Howard Hinnant's date::parse, such as "%d %b %Y %T". Much slower than the others.
struct time_pattern {
    std::string pattern;
    std::chrono::minutes utc_offset{};  // unless the pattern has %z

    [[nodiscard]] std::optional<timestamp> parse(std::string_view text) const;
    [[nodiscard]] std::string expected(std::string_view found) const;
};

}  // namespace vigil::record
