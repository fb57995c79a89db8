#include <utility>
#include <vigil/calendar/day_set.hpp>
#include <vigil/calendar/zone.hpp>

#include "dates.hpp"
#include "holiday_index.hpp"
#include "wall_clock.hpp"
#include "wording.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;

// From `start` on each of the days, for at most 24 hours.
period each_day(wording name, const dates& days, std::chrono::nanoseconds start, std::chrono::nanoseconds length) {
    return wall_period(std::move(name), days.zone(), [days, start, length](wall_time time) -> wall_stretch {
        const local_days day = day_of(time - start);
        const wall_time from = day + start;
        if (time >= from + length) return {false, from + length, from + 24h};
        const local_days next = days.first_in_month_from(day);
        return next == day ? wall_stretch{true, from, from + length} : wall_stretch{false, from, next + start};
    });
}

day_set combined(const wording& name, const day_set& a, const day_set& b, auto combine) {
    const zone_rules& zone = dates_of(a).zone();
    if (&zone != &dates_of(b).zone()) {
        refuse(name.text + " mixes the dates of two zones; move one with .in(zone), or take .between(0h, 24h) of it");
    }
    return {name, {zone, [a, b, combine](year_month month) {
                       return combine(dates_of(a).in(month), dates_of(b).in(month));
                   }}};
}

}  // namespace

day_set::day_set(const wording& name, dates days)
    : period{each_day(name, days, 0h, 24h)}, dates_{std::make_shared<const dates>(std::move(days))} {}

bool day_set::includes(year_month_day date) const {
    require_date(date);
    return dates_->has(date);
}

std::optional<year_month_day> day_set::next(year_month_day date, int count) const {
    require_date(date);
    require_positive(count, "next");
    std::optional<local_days> day = local_days{date};
    while (day && count-- > 0) day = dates_->first_from(++*day);
    return day ? std::optional{year_month_day{*day}} : std::nullopt;
}

period day_set::between(std::chrono::nanoseconds from, std::chrono::nanoseconds until) const {
    require_time_of_day(from, "between");
    require_time_of_day(until, "between");
    const wording name = wording_of(*this) + ".between(" + clock_text(from) + ", " + clock_text(until) + ")";
    return each_day(name, *dates_, from, until > from ? until - from : until + 24h - from);
}

schedule day_set::at(std::chrono::nanoseconds time_of_day) const {
    require_time_of_day(time_of_day, "a daily schedule");
    return wall_schedule(wording_of(*this) + ".at(" + clock_text(time_of_day) + ")", dates_->zone(),
                         [days = dates_, time_of_day](wall_time time) {
                             const auto day = days->first_from(day_of(time - time_of_day) + std::chrono::days{1});
                             return day ? std::optional{*day + time_of_day} : std::nullopt;
                         });
}

day_set day_set::nth_of_month(int n) const {
    const std::string call = "nth_of_month(" + std::to_string(n) + ")";
    if (n == 0 || n > 31 || n < -31) refuse(call + " needs a place from 1 to 31, or from -1 to -31");
    return {wording_of(*this) + "." + call,
            {dates_->zone(), [days = dates_, n](year_month month) { return nth_of(days->in(month), n); }}};
}

day_set day_set::except(const day_set& others) const {
    return combined(wording_of(*this) + ".except(" + wording_of(others) + ")", *this, others,
                    [](month_mask a, month_mask b) { return a & ~b; });
}

day_set day_set::except(const holidays& days_off) const {
    const auto index = std::make_shared<const holiday_index>(days_off, "the list of holidays");
    return {wording_of(*this) + ".except(" + list_wording(days_off) + ")",
            {dates_->zone(),
             [days = dates_, index](year_month month) { return days->in(month) & ~index->days_off(month); }}};
}

day_set day_set::in(const zone& other) const {
    return {wording_of(*this) + ".in(" + other.name() + ")",
            {*other.rules_, [days = dates_](year_month month) { return days->in(month); }}};
}

day_set operator||(const day_set& a, const day_set& b) {
    return combined("(" + wording_of(a) + " || " + wording_of(b) + ")", a, b, std::bit_or<month_mask>{});
}

day_set operator&&(const day_set& a, const day_set& b) {
    return combined("(" + wording_of(a) + " && " + wording_of(b) + ")", a, b, std::bit_and<month_mask>{});
}

day_set operator!(const day_set& others) {
    return {"(!" + wording_of(others) + ")", {dates_of(others).zone(), [others](year_month month) {
                                                  return whole(month) & ~dates_of(others).in(month);
                                              }}};
}

}  // namespace vigil::calendar
