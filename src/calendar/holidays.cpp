#include <algorithm>
#include <utility>
#include <vigil/calendar/holidays.hpp>

#include "holiday_index.hpp"
#include "wording.hpp"

namespace vigil::calendar {

holidays::holidays(std::vector<special_day> days) : days_{std::move(days)} {
    for (const auto& [date, opens, closes] : days_) {
        detail::require_date(date);
        if (opens) detail::require_time_of_day(*opens, "late_start");
        if (closes) detail::require_time_of_day(*closes, "half_day");
    }
    std::ranges::sort(days_, {}, &special_day::date);
    days_.erase(std::unique(days_.begin(), days_.end()), days_.end());
    if (const auto twice = std::ranges::adjacent_find(days_, {}, &special_day::date); twice != days_.end()) {
        detail::refuse(detail::date_text(twice->date) + " is listed twice, with different hours");
    }
}

holidays holidays::covering(std::chrono::year first, std::chrono::year last) const {
    detail::require_known(first);
    detail::require_known(last);
    if (last < first) detail::refuse("covering needs its first year and then its last");
    holidays stated;
    for (std::chrono::year year = first; year <= last; ++year) stated.years_.push_back(year);
    return with(stated);
}

holidays holidays::with(const holidays& others) const {
    holidays both;
    std::ranges::set_union(others.days_, days_, std::back_inserter(both.days_), {}, &special_day::date,
                           &special_day::date);
    std::ranges::set_union(others.years_, years_, std::back_inserter(both.years_));
    return both;
}

namespace detail {

holiday_index::holiday_index(holidays list, std::string owner) : list_{std::move(list)}, owner_{std::move(owner)} {
    if (!list_.days().empty()) first_month_ = list_.days().front().date.year() / 1;
    if (!list_.years().empty()) first_month_ = std::min(first_month_, list_.years().front() / 1);

    for (const std::chrono::year year : list_.years()) {
        for (int month = 1; month <= 12; ++month) entry_for(year / month).covered = true;
    }
    std::uint32_t place = 0;
    for (const special_day& day : list_.days()) {
        month_entry& month = entry_for(day.date.year() / day.date.month());
        if (month.listed == 0) month.first = place;
        month.listed |= bit_of(day.date.day());
        if (day.is_day_off()) month.days_off |= bit_of(day.date.day());
        ++place;
    }
}

holiday_index::month_entry& holiday_index::entry_for(year_month month) {
    months_.resize(std::max(months_.size(), place_of(month) + 1));
    return months_[place_of(month)];
}

void holiday_index::refuse_year(std::chrono::year year) const {
    const auto text = [](std::chrono::year y) { return std::to_string(int{y}); };
    const std::chrono::year first = list_.years().front();
    const std::chrono::year last = list_.years().back();
    refuse_as_unknown(owner_ + " covers " + text(first) + (first == last ? "" : " to " + text(last)) + ", but not " +
                      text(year) + "; add that year's holidays with .with(list)");
}

}  // namespace detail
}  // namespace vigil::calendar
