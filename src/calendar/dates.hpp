// Sets of dates, a month at a time: combining them, or finding the next or the nth, is then a few operations on bits.
#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vigil/calendar/day_choice.hpp>

#include "zone_rules.hpp"

namespace vigil::calendar::detail {

using std::chrono::local_days;
using std::chrono::year_month;
using std::chrono::year_month_day;

// The lowest bit is the first of the month.
using month_mask = std::uint32_t;

inline local_days day_of(wall_time time) { return std::chrono::floor<std::chrono::days>(time); }
inline month_mask bit_of(std::chrono::day day) { return month_mask{1} << (unsigned{day} - 1); }
inline month_mask whole(year_month month) { return 2 * bit_of((month / std::chrono::last).day()) - 1; }

// The lowest bit of `weekdays` is Sunday.
inline month_mask weekdays_in(year_month month, unsigned weekdays) {
    constexpr month_mask each_week = 1 | 1 << 7 | 1 << 14 | 1 << 21 | 1 << 28;
    const unsigned first = std::chrono::weekday{local_days{month / 1}}.c_encoding();
    const month_mask first_week = (weekdays | weekdays << 7) >> first & 0x7f;
    return first_week * each_week & whole(month);
}

// Counts from 1, or back from -1.
inline month_mask nth_of(month_mask days, int n) {
    const int before = n > 0 ? n - 1 : std::popcount(days) + n;
    if (before < 0) return 0;
    for (int i = 0; i < before; ++i) days &= days - 1;
    return days & -days;
}

inline month_mask chosen_in(year_month month, const day_choice& choice) {
    if (choice.year.value_or(month.year()) / choice.month.value_or(month.month()) != month) return 0;
    const month_mask days = choice.weekday ? weekdays_in(month, 1U << choice.weekday->c_encoding()) : whole(month);
    return choice.nth ? nth_of(days, *choice.nth) : days;
}

// Whether a rule that does not read the number of the year gives any day. 28 years have every shape that a year can.
bool ever_occurs(const auto& days_in) {
    for (year_month month = 2000y / 1; month.year() < 2028y; month += std::chrono::months{1}) {
        if (days_in(month) != 0) return true;
    }
    return false;
}

class dates {
public:
    dates(const zone_rules& zone, std::function<month_mask(year_month)> in_month)
        : zone_{&zone}, in_month_{std::move(in_month)} {}

    const zone_rules& zone() const { return *zone_; }
    month_mask in(year_month month) const { return in_month_(month); }
    bool has(year_month_day date) const { return (in(date.year() / date.month()) & bit_of(date.day())) != 0; }

    // The first of them from `day` on, or else the start of the next month, which may not be known yet.
    local_days first_in_month_from(local_days day) const {
        const year_month_day date{day};
        const year_month month = date.year() / date.month();
        const std::uint64_t stops = in(month) | (std::uint64_t{whole(month)} + 1);
        return day + std::chrono::days{std::countr_zero(stops >> (unsigned{date.day()} - 1))};
    }

    std::optional<local_days> first_from(local_days day) const {
        while (day <= local_days{last_year / 12 / 31}) {
            const local_days stop = first_in_month_from(day);
            if (stop == day) return day;
            day = stop;
        }
        return std::nullopt;
    }

private:
    const zone_rules* zone_;
    std::function<month_mask(year_month)> in_month_;
};

}  // namespace vigil::calendar::detail
