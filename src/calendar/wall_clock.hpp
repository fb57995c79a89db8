// Makes periods and schedules out of rules that are stated in wall time.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vigil/calendar/period.hpp>
#include <vigil/calendar/schedule.hpp>

#include "zone_rules.hpp"

namespace vigil::calendar::detail {

struct wall_stretch {
    bool on;
    wall_time from;
    wall_time until;
};

// Off beyond the horizon.
period wall_period(wording name, const zone_rules& zone, const auto& wall_stretch_at) {
    return {std::move(name), [&zone, wall_stretch_at](timestamp time) -> stretch {
                if (time < horizon_start) return {false, dawn, horizon_start};
                if (time >= horizon_end) return {false, horizon_end, never};
                const wall_stretch found = wall_stretch_at(zone.progress(time));
                return {found.on, std::max(zone.instant(found.from), horizon_start),
                        std::min(zone.instant(found.until), horizon_end)};
            }};
}

// `next_after` is asked only of times within the horizon.
schedule bounded_schedule(wording name, const auto& next_after) {
    return {std::move(name), [next_after](timestamp time) {
                const timestamp next = time < horizon_end ? next_after(std::max(time, horizon_start - 1ns)) : never;
                return next < horizon_end ? next : never;
            }};
}

schedule wall_schedule(wording name, const zone_rules& zone, const auto& next_wall_time_after) {
    return bounded_schedule(std::move(name), [&zone, next_wall_time_after](timestamp time) {
        const std::optional<wall_time> next = next_wall_time_after(zone.progress(time));
        return next ? zone.instant(*next) : never;
    });
}

}  // namespace vigil::calendar::detail
