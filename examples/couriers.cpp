// 348 couriers in Manhattan, watched by place and by the calendar. couriers_week.hpp plants the cases.
#include <fmt/chrono.h>

#include <vigil/calendar.hpp>
#include <vigil/geo.hpp>

#include "couriers_week.hpp"

using namespace vigil;
using namespace vigil::geo;
using namespace std::chrono_literals;
using namespace couriers;
using std::chrono::Friday, std::chrono::May;

constexpr auto job = event<Job, "job">;
constexpr auto fix = event<Fix, "fix">;
constexpr auto waypoint = event<Scan, "waypoint">;
constexpr auto next_waypoint = event<Scan, "next_waypoint">;
constexpr auto courier = field<&Job::courier, &Fix::courier, &Scan::courier>;
constexpr auto where = field<&Fix::where>;
constexpr auto to_go = field<&Scan::to_go>;

int main() {
    const calendar::zone new_york{"America/New_York"};
    const auto working_days = new_york.working_days({2027y / May / 31});
    const auto fridays = new_york.on(Friday);
    const auto rush = fridays.between(16h, 18h).except(fridays.last_of_month());

    const City city;
    const auto latest = view(fix).latest();
    const auto off_route = outside(latest[where], city.routes[latest[courier]]);
    const auto too_long = after(if_else(rush, 40min, 20min));
    const auto leaves = fix.where(outside(fix[where], city.depot));
    const auto arrives = fix.where(inside(fix[where], city.destinations[fix[courier]]));

    const auto alert = [&](const auto& m) {
        fmt::print("{:%a %d %b %R}  courier {:3} {}\n", new_york.to_tm(m.time()), m.key(), m.rule_name());
    };

    engine detector{
        rule("is off its route, and late for its next waypoint",
             sequence(waypoint.where(waypoint[to_go] > 0),
                      all_of(holds(off_route, 5min), too_long).unless(next_waypoint)))
            .per(courier)
            .during(working_days)
            .then(alert),
        rule("has not left", sequence(job, not_within(new_york.daily(13h), leaves))).per(courier).then(alert),
        rule("has not arrived", sequence(job, not_within(new_york.daily(18h), arrives))).per(courier).then(alert)};

    for (const Day& day : days()) {
        const timestamp midnight = new_york.instant(day.date, 0h);
        detector.push(city.events_of(day, midnight));
        detector.advance_to(midnight + 24h);
    }
}
