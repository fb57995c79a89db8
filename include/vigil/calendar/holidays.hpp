// The days on which a business is closed, or keeps other hours.
#pragma once

#include <chrono>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

namespace vigil::calendar {

// A day off, unless it has a time.
struct special_day {
    std::chrono::year_month_day date;
    std::optional<std::chrono::nanoseconds> opens;
    std::optional<std::chrono::nanoseconds> closes;

    special_day(std::chrono::year_month_day day) : date{day} {}

    // Such as 2027y / November / Thursday[4]. One that does not exist stays wrong, for the list to refuse.
    template <std::convertible_to<std::chrono::sys_days> Date>
    special_day(const Date& day) : date{std::chrono::sys_days{day}} {
        if constexpr (requires { day.ok(); }) {
            if (!day.ok()) date = day.year() / day.month() / 0;
        }
    }

    [[nodiscard]] bool is_day_off() const { return !opens && !closes; }
    bool operator==(const special_day&) const = default;
};

[[nodiscard]] inline special_day half_day(special_day day, std::chrono::nanoseconds closes) {
    day.closes = closes;
    return day;
}

[[nodiscard]] inline special_day late_start(special_day day, std::chrono::nanoseconds opens) {
    day.opens = opens;
    return day;
}

class holidays {
public:
    holidays() = default;

    // In any order. Throws std::invalid_argument if a date does not exist, or is given twice with different hours.
    explicit holidays(std::vector<special_day> days);
    holidays(std::initializer_list<special_day> days) : holidays{std::vector<special_day>{days}} {}

    // States that the list is whole for these years too. Once it has stated any, a date in another year is an error.
    [[nodiscard]] holidays covering(std::chrono::year first, std::chrono::year last) const;

    // The days and the years of both. On a date that both have, `others` wins.
    [[nodiscard]] holidays with(const holidays& others) const;

    // Both are in order.
    [[nodiscard]] std::span<const special_day> days() const { return days_; }
    [[nodiscard]] std::span<const std::chrono::year> years() const { return years_; }

    bool operator==(const holidays&) const = default;

private:
    std::vector<special_day> days_;
    std::vector<std::chrono::year> years_;
};

}  // namespace vigil::calendar
