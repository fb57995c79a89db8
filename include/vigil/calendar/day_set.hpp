// A set of dates in a zone, such as the working days of New York.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vigil/calendar/holidays.hpp>
#include <vigil/calendar/period.hpp>
#include <vigil/calendar/schedule.hpp>

namespace vigil::calendar {

class day_set;
class zone;

namespace detail {
class dates;
inline const dates& dates_of(const day_set& days);
}  // namespace detail

// As a period it is each of its days, from one midnight to the next.
class day_set : public period {
public:
    day_set(const detail::wording& name, detail::dates days);

    [[nodiscard]] bool includes(std::chrono::year_month_day date) const;

    // The `count`th of its days that come after `date`, if there are so many.
    [[nodiscard]] std::optional<std::chrono::year_month_day> next(std::chrono::year_month_day date,
                                                                  int count = 1) const;

    // Times of day. If `until` is no later than `from` it is on the next day, which need not be in the set.
    [[nodiscard]] period between(std::chrono::nanoseconds from, std::chrono::nanoseconds until) const;
    [[nodiscard]] schedule at(std::chrono::nanoseconds time_of_day) const;

    // Counts from 1, or back from -1.
    [[nodiscard]] day_set nth_of_month(int n) const;
    [[nodiscard]] day_set first_of_month() const { return nth_of_month(1); }
    [[nodiscard]] day_set last_of_month() const { return nth_of_month(-1); }

    using period::except;
    [[nodiscard]] day_set except(const day_set& others) const;
    [[nodiscard]] day_set except(const holidays& days_off) const;

    // The same dates, on another zone's clocks.
    [[nodiscard]] day_set in(const zone& other) const;

private:
    friend const detail::dates& detail::dates_of(const day_set& days);

    std::shared_ptr<const detail::dates> dates_;
};

inline const detail::dates& detail::dates_of(const day_set& days) { return *days.dates_; }

// These and except() go by date, so they throw std::invalid_argument for sets of different zones.
[[nodiscard]] day_set operator||(const day_set& a, const day_set& b);
[[nodiscard]] day_set operator&&(const day_set& a, const day_set& b);
[[nodiscard]] day_set operator!(const day_set& others);

}  // namespace vigil::calendar
