#include "shape.hpp"

#include <algorithm>
#include <cmath>

#include "wgs84.hpp"

namespace vigil::geo::detail {

box widened(const box& inner, double metres) {
    const double north = (metres + leeway) / shortest_degree_north;
    const double highest = std::max(-inner.south, inner.north) + north;
    const double east = highest < 90 ? std::min(360.0, north / cosine(highest)) : 360;
    return {std::max(-90.0, inner.south - north), inner.west - east, std::min(90.0, inner.north + north),
            inner.east + east};
}

bool shape::area_contains(position where) const {
    if (area.empty() || !bounds.contains(where)) return false;
    // A pole has every longitude, and the date line has two.
    if (std::abs(where.latitude) == 90 &&
        (where.latitude == area.bounds().north || where.latitude == area.bounds().south)) {
        return true;
    }
    if (std::abs(where.longitude) == 180) {
        if (!area.winding({where.latitude, 180})) return true;
        where.longitude = -180;
    }
    const std::optional<int> turns = area.winding(where);
    return !turns || *turns + north_turns > 0;
}

bool shape::contains(position where) const {
    return area_contains(where) || (!routes.empty() && routes.rough_distance(where, radius) <= radius);
}

std::vector<box> shape::cover() const {
    if (bounds.empty()) return {};
    if (bounds.east - bounds.west < 360) return {bounds};

    box western{bounds.south, -180, bounds.north, -180};
    box eastern{bounds.south, 180, bounds.north, 180};
    const auto add = [&](const box& part) {
        if (part.west < 0) western.east = std::max(western.east, part.east);
        if (part.east >= 0) eastern.west = std::min(eastern.west, part.west);
        if (part.east > 180) western.east = std::max(western.east, part.east - 360);
        if (part.west < -180) eastern.west = std::min(eastern.west, part.west + 360);
    };
    for (const edge& each : area.edges()) add(each.bounds());
    for (const edge& each : routes.edges()) add(widened(each.bounds(), radius));

    // The index rounds boxes outwards, and must not find both at one position.
    constexpr double least_gap = 10;
    if (eastern.west - western.east < least_gap) return {bounds};
    return {western, eastern};
}

}  // namespace vigil::geo::detail
