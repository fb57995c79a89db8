// A named part of the earth's surface: a circle, a polygon or a corridor.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>
#include <vigil/geo/position.hpp>

namespace vigil::geo {

class zone;

namespace detail {

// In degrees, and never across the date line. It starts empty.
struct box {
    double south = infinity;
    double west = infinity;
    double north = -infinity;
    double east = -infinity;

    bool empty() const { return south > north; }

    // One branch, where four would each be hard to predict.
    bool contains(position where) const {
        return std::max(std::max(south - where.latitude, where.latitude - north),
                        std::max(west - where.longitude, where.longitude - east)) <= 0;
    }

    void add(const box& other) {
        *this = {std::min(south, other.south), std::min(west, other.west), std::max(north, other.north),
                 std::max(east, other.east)};
    }
};

struct shape;
const shape& shape_of(const zone& place);

[[nodiscard]] double rough_distance(position from, const zone& to, double limit);

}  // namespace detail

// A zone never changes, so its copies share their storage and any thread may read it.
class zone {
public:
    explicit zone(std::shared_ptr<const detail::shape> made);

    [[nodiscard]] const std::string& name() const;

    // The boundary is inside.
    [[nodiscard]] bool contains(position where) const {
        detail::check(where);
        return bounds_.contains(where) && holds(where);
    }

    // For drawing: its polygons' rings, and the routes or centres that radius() widens. The date line cuts them.
    [[nodiscard]] std::vector<path> rings() const;
    [[nodiscard]] std::vector<path> routes() const;
    [[nodiscard]] double radius() const;

    // Whether one is a copy of the other.
    bool operator==(const zone& other) const { return shape_ == other.shape_; }

private:
    friend const detail::shape& detail::shape_of(const zone& place);

    bool holds(position where) const;

    std::shared_ptr<const detail::shape> shape_;
    const std::uint32_t* sketch_;  // this and the bounds are the shape's, kept at hand
    detail::box bounds_;
};

// Everything within `radius` metres of the centre.
[[nodiscard]] zone circle(const std::string& name, position centre, double radius);

// Edges are straight in latitude and longitude. A ring may wind either way, and need not repeat its first position.
[[nodiscard]] zone polygon(const std::string& name, const path& boundary, const std::vector<path>& holes = {});

// Everything within `radius` metres of a route, which takes the shortest way from each waypoint to the next.
[[nodiscard]] zone corridor(const std::string& name, const path& waypoints, double radius);

// Metres to the nearest part of the zone, which is 0 inside it.
[[nodiscard]] double distance(position from, const zone& to);

}  // namespace vigil::geo

template <>
struct fmt::formatter<vigil::geo::zone> : fmt::formatter<std::string> {
    auto format(const vigil::geo::zone& place, fmt::format_context& context) const {
        return formatter<std::string>::format(place.name(), context);
    }
};
