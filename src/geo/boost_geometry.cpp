#include "boost_geometry.hpp"

#include "wgs84.hpp"

// Otherwise Boost 1.81 rounds a polygon to a grid, on which the fine detail of a large one touches itself.
#define BOOST_GEOMETRY_NO_ROBUSTNESS

// Karney's method calls a template of this name, which in Boost 1.81 casts a negative double to unsigned. That is
// undefined, so this overload, which must be declared before the method is, takes its place.
namespace boost::geometry::math {
static void sin_cos_degrees(double degrees, double& sine, double& cosine) {
    const double angle = std::remainder(degrees, 360);
    sine = vigil::geo::detail::sine(std::abs(angle) <= 90 ? angle : std::copysign(180, angle) - angle);
    cosine = vigil::geo::detail::cosine(angle);
}
}  // namespace boost::geometry::math

#include <boost/geometry/algorithms/is_valid.hpp>
#include <boost/geometry/formulas/karney_inverse.hpp>
#include <boost/geometry/formulas/thomas_inverse.hpp>
#include <boost/geometry/formulas/vincenty_direct.hpp>
#include <boost/geometry/geometries/polygon.hpp>
#include <boost/geometry/geometries/register/point.hpp>
#include <boost/geometry/srs/spheroid.hpp>

BOOST_GEOMETRY_REGISTER_POINT_2D(vigil::geo::detail::plane_point, double, cs::cartesian, x, y)

namespace vigil::geo::detail {
namespace {

namespace bg = boost::geometry;

bg::srs::spheroid<double> earth() { return {equatorial_radius, equatorial_radius * (1 - flattening)}; }

template <class Formula>
auto solve(position from, position to) {
    return Formula::apply(from.longitude * degree, from.latitude * degree, to.longitude * degree, to.latitude * degree,
                          earth());
}

std::string_view explain(bg::validity_failure_type failure) {
    switch (failure) {
        case bg::failure_few_points:
        case bg::failure_wrong_topological_dimension:
            return "a ring needs three different positions";
        case bg::failure_spikes:
            return "a ring turns straight back on itself";
        case bg::failure_interior_rings_outside:
            return "a hole lies outside the boundary";
        case bg::failure_nested_interior_rings:
            return "a hole lies inside another";
        case bg::failure_disconnected_interior:
            return "holes cut the polygon in two";
        default:
            return "edges cross or touch";
    }
}

// Whether the ring sweeps once around the mean of its corners without turning back. Most do, and it proves them sound.
bool is_star_shaped(const plane_ring& ring) {
    plane_point middle{};
    for (std::size_t i = 1; i < ring.size(); ++i) middle = {middle.x + ring[i].x, middle.y + ring[i].y};
    const double corners = static_cast<double>(ring.size()) - 1;
    const auto from_middle = [&](plane_point at) {
        return plane_point{at.x - middle.x / corners, at.y - middle.y / corners};
    };

    int sweeps = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        const plane_point from = from_middle(ring[i - 1]);
        const plane_point to = from_middle(ring[i]);
        if (from.x * to.y - from.y * to.x <= 1e-9 * std::abs(from.x * to.y)) return false;
        sweeps += from.y < 0 && to.y >= 0 ? 1 : 0;
    }
    return sweeps == 1;
}

// Hears each of is_valid's findings.
struct fault_finder {
    std::optional<polygon_fault> fault;

    template <bg::validity_failure_type Failure, class... Details>
    bool apply(const Details&... details) {
        // The winding is known to be right, so it looks wrong only where edges cross, which a later test locates.
        if (Failure == bg::no_failure || Failure == bg::failure_duplicate_points ||
            Failure == bg::failure_wrong_orientation) {
            return true;
        }
        fault = {explain(Failure), std::nullopt};
        (locate(details), ...);
        return false;
    }

    template <class Detail>
    void locate(const Detail& detail) {
        if constexpr (std::is_same_v<Detail, plane_point>) {
            fault->place = detail;
        } else if constexpr (requires { detail.front().point; }) {
            if (!detail.empty()) fault->place = detail.front().point;
        }
    }
};

}  // namespace

double series_distance(position from, position to) {
    return solve<bg::formula::thomas_inverse<double, true, false>>(from, to).distance;
}

geodesic::geodesic(position from, position to) : start(from) {
    const auto solved = solve<bg::formula::karney_inverse<double, true, true>>(from, to);
    azimuth = solved.azimuth;
    length = solved.distance;
}

position geodesic::at(double metres) const {
    const auto reached = bg::formula::vincenty_direct<double>::apply(start.longitude * degree, start.latitude * degree,
                                                                     metres, azimuth, earth());
    return {std::clamp(reached.lat2 / degree, -90.0, 90.0), std::remainder(reached.lon2 / degree, 360)};
}

std::optional<polygon_fault> find_fault(const std::vector<plane_ring>& rings) {
    if (rings.size() == 1 && is_star_shaped(rings.front())) return std::nullopt;

    bg::model::polygon<plane_point, false> whole;
    whole.outer().assign(rings.front().begin(), rings.front().end());
    for (auto hole = rings.begin() + 1; hole != rings.end(); ++hole) {
        whole.inners().emplace_back(hole->begin(), hole->end());
    }
    fault_finder finder;
    bg::is_valid(whole, finder, bg::default_strategy{});
    return finder.fault;
}

}  // namespace vigil::geo::detail
