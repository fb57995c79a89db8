#include "wording.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <vigil/condition/describe.hpp>

#include "horizon.hpp"

namespace vigil::calendar::detail {

using vigil::detail::combine_codes;

wording operator+(wording first, const wording& second) {
    first.text += second.text;
    first.details = combine_codes(first.details, second.details);
    first.terms += second.terms;
    return first;
}

// A look-up may visit every term, and takes a stack frame for each.
wording as_term(wording name) {
    constexpr std::size_t most_terms = 1'000;
    if (++name.terms > most_terms) refuse("a value may have at most 1,000 terms; give many dates as one holidays list");
    return name;
}

wording with_detail(wording name, std::int64_t value) {
    name.details = combine_codes(name.details, static_cast<std::uint64_t>(value));
    return name;
}

std::string span_text(std::chrono::nanoseconds span) { return vigil::detail::describe(span); }
std::string instant_text(timestamp time) { return vigil::detail::iso_time(time); }
std::string quoted_text(std::string_view text) { return fmt::format("{:?}", text); }

std::string clock_text(std::chrono::nanoseconds time_of_day) {
    const std::chrono::hh_mm_ss time{time_of_day};
    std::string text = fmt::format("{:02}:{:02}", time.hours().count(), time.minutes().count());
    if (time_of_day % 1min != 0ns) text += fmt::format(":{:02}", time.seconds().count());
    if (time.subseconds() != 0ns) text += fmt::format(".{:09}", time.subseconds().count());
    return text;
}

std::string date_text(std::chrono::year_month_day date) {
    return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
}

std::string choice_text(const day_choice& choice) {
    constexpr std::array months{"January", "February", "March",     "April",   "May",      "June",
                                "July",    "August",   "September", "October", "November", "December"};
    constexpr std::array weekdays{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
    const auto& [year, month, weekday, nth] = choice;
    const std::string place = nth == day_choice::last ? "last" : std::to_string(nth.value_or(0));

    std::vector<std::string> parts;
    if (year) parts.push_back(fmt::format("{}y", int{*year}));
    if (month) parts.push_back(month->ok() ? months[unsigned{*month} - 1] : std::to_string(unsigned{*month}));
    if (weekday) {
        parts.push_back(weekday->ok() ? weekdays[weekday->c_encoding()] : std::to_string(weekday->c_encoding()));
        if (nth) parts.back() += "[" + place + "]";
    } else if (nth) {
        parts.push_back(month ? place : place + "d");
    }
    return fmt::format("{}", fmt::join(parts, "/"));
}

wording list_wording(const holidays& list) {
    wording name = fmt::format("{} {}", list.days().size(), list.days().size() == 1 ? "holiday" : "holidays");
    for (const auto& [date, opens, closes] : list.days()) {
        name = with_detail(std::move(name), std::chrono::sys_days{date}.time_since_epoch().count());
        for (const auto& time : {opens, closes}) name = with_detail(std::move(name), time.value_or(-1ns).count());
    }
    for (const std::chrono::year year : list.years()) name = with_detail(std::move(name), int{year});
    return name;
}

void refuse(const std::string& problem) { throw std::invalid_argument{"vigil::calendar: " + problem}; }
void refuse_as_unknown(const std::string& problem) { throw std::out_of_range{"vigil::calendar: " + problem}; }

void require_positive(std::chrono::nanoseconds span, std::string_view what) {
    if (span <= 0ns) refuse(fmt::format("{} needs a positive duration, not {}", what, span_text(span)));
}

void require_positive(int count, std::string_view what) {
    if (count <= 0) refuse(fmt::format("{} needs a positive count, not {}", what, count));
}

void require_time_of_day(std::chrono::nanoseconds time, std::string_view what) {
    if (time < 0h || time > 24h) {
        refuse(fmt::format("{} needs a time of day from 0h to 24h, not {}", what, span_text(time)));
    }
}

void require_date(std::chrono::year_month_day date) {
    if (!date.ok()) refuse("there is no such date as " + date_text(date));
    require_known(date.year());
}

}  // namespace vigil::calendar::detail
