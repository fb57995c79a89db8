// A place's clocks, from which periods and schedules are made.
#pragma once

#include <chrono>
#include <concepts>
#include <ctime>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/calendar/day_choice.hpp>
#include <vigil/calendar/day_set.hpp>

namespace vigil::calendar {

namespace detail {
class zone_rules;
}

// What a clock on the wall shows.
using wall_time = std::chrono::local_time<std::chrono::nanoseconds>;

class zone {
public:
    // A name in the system's database, such as "America/New_York". Throws std::invalid_argument if it has none such.
    explicit zone(std::string_view name);

    [[nodiscard]] const std::string& name() const;

    // These five throw std::out_of_range outside the years 1678 to 2261.
    [[nodiscard]] wall_time local(timestamp time) const;
    [[nodiscard]] std::chrono::year_month_day date_of(timestamp time) const;
    [[nodiscard]] std::tm to_tm(timestamp time) const;  // for fmt or strftime, with %z and %Z

    // When the clocks first showed this time, or jumped over it.
    [[nodiscard]] timestamp instant(wall_time shown) const;
    [[nodiscard]] timestamp instant(std::chrono::year_month_day date, std::chrono::nanoseconds time_of_day) const;

    // The days that fit any of these: Friday, Friday[2], Friday[last], 15d, July, July / 4, May / Monday[last], a date.
    template <std::convertible_to<detail::day_choice>... Days>
        requires(sizeof...(Days) > 0)
    [[nodiscard]] day_set on(const Days&... days) const {
        return on_any({detail::day_choice{days}...});
    }

    // Those of a list that are days off.
    [[nodiscard]] day_set on(const holidays& days) const;

    [[nodiscard]] day_set every_day() const;

    // Monday to Friday, less the days off.
    [[nodiscard]] day_set working_days(const holidays& days_off = {}) const;

    [[nodiscard]] period between(std::chrono::nanoseconds from, std::chrono::nanoseconds until) const {
        return every_day().between(from, until);
    }
    [[nodiscard]] schedule daily(std::chrono::nanoseconds time_of_day) const { return every_day().at(time_of_day); }

    // Throws std::invalid_argument if the expression is malformed, or names no day that exists.
    [[nodiscard]] schedule cron(std::string_view expression) const;

    bool operator==(const zone&) const = default;

private:
    friend class day_set;

    day_set on_any(std::vector<detail::day_choice> choices) const;

    const detail::zone_rules* rules_;
};

}  // namespace vigil::calendar
