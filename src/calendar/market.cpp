#include <algorithm>
#include <utility>
#include <vigil/calendar/market.hpp>

#include "trading_plan.hpp"
#include "wall_clock.hpp"
#include "wording.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;
using shared_plan = std::shared_ptr<const trading_plan>;

// The time in what `select` keeps of each day's hours. No later day is asked for than must be, as it may be unknown.
period sessions_of(wording name, const shared_plan& plan, auto select) {
    return wall_period(std::move(name), plan->zone(), [plan, select](wall_time time) -> wall_stretch {
        const local_days today = day_of(time);
        const local_days tomorrow = today + std::chrono::days{1};
        wall_time closed_since = today;
        for (local_days day = today; day <= (plan->opens_the_day_before() ? tomorrow : today); ++day) {
            const day_hours hours = plan->hours_on(day);
            if (hours.empty()) continue;
            for (const auto& [opens, closes] : select(hours)) {
                if (time < day + opens) return {false, closed_since, std::min<wall_time>(day + opens, tomorrow)};
                if (time < day + closes) return {true, day + opens, day + closes};
                closed_since = day + closes;
            }
        }
        return {false, closed_since, tomorrow};
    });
}

// `next_on(day, hours, time)` gives a trading day's first occurrence after `time`, or never.
schedule each_trading_day(const shared_plan& plan, const std::string& call, auto next_on) {
    return bounded_schedule(plan->name() + call, [plan, next_on](timestamp time) {
        for (local_days day = day_of(plan->zone().progress(time)); day <= local_days{last_year / 12 / 31}; ++day) {
            const day_hours hours = plan->hours_on(day);
            const timestamp next = hours.empty() ? never : next_on(day, hours, time);
            if (next != never) return next;
        }
        return never;
    });
}

schedule once_a_day(const shared_plan& plan, const std::string& call, auto time_in) {
    return each_trading_day(plan, call,
                            [&zone = plan->zone(), time_in](local_days day, const day_hours& hours, timestamp time) {
                                const timestamp due = zone.instant(day + std::invoke(time_in, hours));
                                return due > time ? due : never;
                            });
}

}  // namespace

market::market(shared_plan plan) : period{sessions_of(plan->name(), plan, std::identity{})}, plan_{std::move(plan)} {}

market::market(std::string name, const day_set& days, const std::vector<session>& sessions)
    : market{std::make_shared<const trading_plan>(std::move(name), days, sessions)} {}

market market::with(const holidays& days) const {
    return market{std::make_shared<const trading_plan>(plan_->with(days))};
}

market market::changed_on(year_month_day first_day, const std::vector<session>& sessions) const {
    return market{std::make_shared<const trading_plan>(plan_->changed_on(first_day, sessions))};
}

day_set market::days() const {
    return {wording_of(*this) + ".days()",
            {plan_->zone(), [plan = plan_](year_month month) { return plan->days_in(month); }}};
}

schedule market::open() const { return once_a_day(plan_, ".open()", &day_hours::open); }
schedule market::close() const { return once_a_day(plan_, ".close()", &day_hours::close); }

schedule market::every(std::chrono::nanoseconds span) const {
    require_positive(span, "every");
    const auto next_on = [&zone = plan_->zone(), span](local_days day, const day_hours& hours, timestamp time) {
        for (const auto& [opens, closes] : hours) {
            const timestamp end = zone.instant(day + closes);
            if (end <= time) continue;
            const timestamp start = zone.instant(day + opens);
            const timestamp bar_start = time > start ? time - (time - start) % span : start;
            return std::min(later_by(bar_start, span), end);
        }
        return never;
    };
    return each_trading_day(plan_, ".every(" + span_text(span) + ")", next_on);
}

period market::first(std::chrono::nanoseconds span) const {
    require_positive(span, "first");
    return sessions_of(wording_of(*this) + ".first(" + span_text(span) + ")", plan_, [span](const day_hours& hours) {
        return hours.cut_to(hours.open(), hours.open() + std::min(span, hours.close() - hours.open()));
    });
}

period market::last(std::chrono::nanoseconds span) const {
    require_positive(span, "last");
    return sessions_of(wording_of(*this) + ".last(" + span_text(span) + ")", plan_,
                       [span](const day_hours& hours) { return hours.cut_to(hours.close() - span, hours.close()); });
}

}  // namespace vigil::calendar
