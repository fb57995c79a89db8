#include <vigil/record/error.hpp>
#include <vigil/record/format/time_zone.hpp>

#include <date/tz.h>

#include <stdexcept>

namespace vigil::record {
namespace {

const date::time_zone& as_zone(const void* rules) { return *static_cast<const date::time_zone*>(rules); }

}  // namespace

const void* time_zone::locate(std::string_view name) {
    try {
        return date::locate_zone(name);
    } catch (const std::runtime_error&) {
        throw std::invalid_argument{"vigil::record: the system has no time zone " + excerpt(name) +
                                    "; use a name such as \"America/New_York\""};
    }
}

std::optional<timestamp> time_zone::look_up(timestamp wall) const {
    const auto found = as_zone(rules_).get_info(date::local_time<timestamp::duration>{wall.time_since_epoch()});
    if (found.result != date::local_info::unique) return std::nullopt;
    return wall - found.first.offset;
}

std::string time_zone::expected() const {
    return "a time that the clocks of " + (rules_ != nullptr ? as_zone(rules_).name() : "the zone") +
           " showed exactly once (across a change of the clocks, give the zone as an offset such as -4h)";
}

}  // namespace vigil::record
