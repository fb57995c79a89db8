// When a cron expression fires.
#include <bit>
#include <optional>
#include <vigil/calendar/zone.hpp>

#include "cron_fields.hpp"
#include "dates.hpp"
#include "wall_clock.hpp"
#include "wording.hpp"

namespace vigil::calendar {
namespace {

using namespace detail;

month_mask cron_days(const cron_fields& fields, year_month month) {
    if ((fields.months >> unsigned{month.month()} & 1) == 0) return 0;
    month_mask by_date = static_cast<month_mask>(fields.days >> 1) & whole(month);
    if (fields.last_day) by_date |= std::bit_floor(whole(month));
    month_mask by_weekday = weekdays_in(month, static_cast<unsigned>(fields.weekdays));
    for (const day_choice& choice : fields.nth_weekdays) by_weekday |= chosen_in(month, choice);
    return fields.either_day ? by_date | by_weekday : by_date & by_weekday;
}

// 64 or more if there is none.
std::int64_t first_bit_from(std::uint64_t bits, std::int64_t least) { return least + std::countr_zero(bits >> least); }

// The first time of day that fits, from `earliest` on.
std::optional<std::chrono::seconds> first_time(const cron_fields& fields, std::chrono::seconds earliest) {
    const std::int64_t hour = earliest / 1h;
    const std::int64_t minute = earliest % 1h / 1min;
    for (auto h = first_bit_from(fields.hours, hour); h < 24; h = first_bit_from(fields.hours, h + 1)) {
        auto m = first_bit_from(fields.minutes, h == hour ? minute : 0);
        for (; m < 60; m = first_bit_from(fields.minutes, m + 1)) {
            const auto s = first_bit_from(fields.seconds, h == hour && m == minute ? earliest % 1min / 1s : 0);
            if (s < 60) return h * 1h + m * 1min + s * 1s;
        }
    }
    return std::nullopt;
}

// A schedule for every hour is a rhythm, which goes on through a repeated hour, and misses nothing in a skipped one.
timestamp next_in_rhythm(const zone_rules& zone, const auto& next_wall_time_after, timestamp time) {
    for (const zone_rules::era* era = &zone.era_at(time);; ++era) {
        const std::optional<wall_time> next = next_wall_time_after(era->local(time));
        if (!next) return never;
        if (era->instant(*next) < era->until) return era->instant(*next);

        const zone_rules::era& following = era[1];
        const bool skipped = following.instant(*next) < following.from;
        if (skipped && (following.offset - era->offset) % 1h != 0ns) return following.from;
        time = following.from - 1ns;
    }
}

}  // namespace

schedule zone::cron(std::string_view expression) const {
    const cron_fields fields = read_cron(expression);
    const std::string call = "cron(" + quoted_text(expression) + ")";
    const auto days_in = [fields](year_month month) { return cron_days(fields, month); };
    if (!ever_occurs(days_in)) refuse(call + " never occurs: none of its months has such a day");

    const auto next_wall_time_after = [fields, days = dates{*rules_, days_in}](wall_time time) {
        const wall_time earliest = std::chrono::floor<std::chrono::seconds>(time) + 1s;
        const local_days today = day_of(earliest);
        const auto later_today = first_time(fields, std::chrono::floor<std::chrono::seconds>(earliest - today));
        const auto day = days.first_from(later_today ? today : today + std::chrono::days{1});
        if (!day) return std::optional<wall_time>{};
        return std::optional<wall_time>{*day + *(day == today ? later_today : first_time(fields, 0s))};
    };
    if (std::popcount(fields.hours) < 24) return wall_schedule(name() + "." + call, *rules_, next_wall_time_after);
    return bounded_schedule(name() + "." + call, [rules = rules_, next_wall_time_after](timestamp time) {
        return next_in_rhythm(*rules, next_wall_time_after, time);
    });
}

}  // namespace vigil::calendar
