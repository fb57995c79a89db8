#include <vigil/record/format/time_zone.hpp>

#include "../../calendar/zone_database.hpp"

namespace vigil::record {

const calendar::detail::zone_rules* time_zone::locate(std::string_view name) {
    return &calendar::detail::find_zone(name);
}

std::optional<timestamp> time_zone::look_up(timestamp wall) const {
    return rules_->only_instant(calendar::wall_time{wall.time_since_epoch()});
}

std::string time_zone::expected() const {
    return "a time that the clocks of " + (rules_ != nullptr ? rules_->name() : "the zone") +
           " showed exactly once (across a change of the clocks, give the zone as an offset such as -4h)";
}

}  // namespace vigil::record
