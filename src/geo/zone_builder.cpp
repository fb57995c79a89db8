#include "zone_builder.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "boost_geometry.hpp"
#include "shape.hpp"
#include "sketch.hpp"
#include "wgs84.hpp"

namespace vigil::geo::detail {
namespace {

// A position along a path, with the number of times that the path has crossed the date line eastwards.
struct waypoint {
    position at;
    int lap;

    position unrolled() const { return {at.latitude, at.longitude + 360 * lap}; }
};
using trail = std::vector<waypoint>;

// A ring's step from -180 to 180, next to an edge along the date line, is a side of the map. Others go nowhere.
bool spans_the_map(const path& positions, std::size_t end) {
    const std::size_t last = positions.size() - 1;
    const auto longitude = [&](std::size_t i) { return positions[i].longitude; };
    if (std::abs(longitude(end) - longitude(end - 1)) != 360 || positions.front() != positions.back()) return false;
    return longitude(end == 1 ? last - 1 : end - 2) == longitude(end - 1) ||
           longitude(end == last ? 1 : end + 1) == longitude(end);
}

trail unroll(path positions, way taken) {
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    trail unrolled;
    unrolled.reserve(positions.size());
    unrolled.push_back({positions.front(), 0});
    for (std::size_t i = 1; i < positions.size(); ++i) {
        const double step = positions[i].longitude - positions[i - 1].longitude;
        const bool crosses = taken == way::over_date_line && std::abs(step) > 180 && !spans_the_map(positions, i);
        unrolled.push_back({positions[i], unrolled.back().lap + (crosses ? (step < 0 ? 1 : -1) : 0)});
    }
    return unrolled;
}

trail unroll_ring(const path& ring, way taken) {
    if (ring.size() < 3) throw invalid_place{"a ring needs three different positions"};
    path closed(ring.size() + 1, ring.front());
    std::ranges::copy(ring, closed.begin());
    return unroll(std::move(closed), taken);
}

int laps_of(const trail& ring) { return ring.back().lap - ring.front().lap; }

void add_edges(const trail& along, std::vector<edge>& edges) {
    if (edges.empty()) edges.reserve(along.size() - 1);
    for (std::size_t i = 1; i < along.size(); ++i) {
        const position from = along[i - 1].at;
        const position to = along[i].at;
        if (along[i].lap == along[i - 1].lap) {
            edges.push_back({from, to});
            continue;
        }
        const double date_line = along[i].lap > along[i - 1].lap ? 180 : -180;
        const double width = eastward(from, to);
        const double latitude = between(from, to, width != 0 ? (date_line - from.longitude) / width : 0).latitude;
        edges.push_back({from, {latitude, date_line}});
        edges.push_back({{latitude, -date_line}, to});
    }
}

// The plane in which a polygon is checked: the unrolled map, or the view from above the pole that it lies around.
class chart {
public:
    explicit chart(const trail& boundary) : west_(boundary.front().unrolled().longitude) {
        double latitude_sum = 0;
        for (std::size_t i = 1; i < boundary.size(); ++i) {
            const position from = boundary[i - 1].unrolled();
            const position to = boundary[i].unrolled();
            west_ = std::min(west_, to.longitude);
            latitude_sum += (from.latitude + to.latitude) * (to.longitude - from.longitude);
        }
        if (laps_of(boundary) != 0) pole_ = latitude_sum * laps_of(boundary) >= 0 ? 1 : -1;
    }

    // 1 for the north pole, -1 for the south, and 0 for neither.
    int pole() const { return pole_; }

    plane_ring draw(const trail& ring) const { return pole_ == 0 ? draw_flat(ring) : draw_polar(ring); }

    position position_of(plane_point point) const {
        if (pole_ == 0) return {point.y, std::remainder(point.x, 360)};
        return {pole_ * (90 - std::hypot(point.x, point.y)), std::atan2(pole_ * point.y, point.x) / degree};
    }

private:
    plane_ring draw_flat(const trail& ring) const {
        if (laps_of(ring) != 0) throw invalid_place{"a hole lies around a pole, and the boundary does not"};
        const auto laps = static_cast<int>(std::floor((ring.front().unrolled().longitude - west_) / 360));
        const bool on_far_edge = ring.front().unrolled().longitude == west_ + 360;
        plane_ring drawn;
        drawn.reserve(ring.size());
        for (const auto& [at, lap] : ring) {
            drawn.push_back({at.longitude + 360 * (lap - (on_far_edge ? 0 : laps)), at.latitude});
        }
        return drawn;
    }

    // Edges are curves here, so they are drawn in short pieces.
    plane_ring draw_polar(const trail& ring) const {
        plane_ring drawn;
        for (std::size_t i = 1; i < ring.size(); ++i) {
            const position from = ring[i - 1].unrolled();
            const position to = ring[i].unrolled();
            const int pieces = 1 + static_cast<int>(std::abs(to.longitude - from.longitude) * 10);
            for (int piece = 0; piece < pieces && from != to; ++piece) {
                const position at = between(from, to, 1.0 * piece / pieces);
                const double from_pole = 90 - pole_ * at.latitude;
                drawn.push_back(
                    {from_pole * std::cos(at.longitude * degree), pole_ * from_pole * std::sin(at.longitude * degree)});
            }
        }
        if (!drawn.empty()) drawn.push_back(plane_point{drawn.front()});
        return drawn;
    }

    double west_;
    int pole_ = 0;
};

bool runs_anticlockwise(const plane_ring& ring) {
    double twice_area = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        twice_area += (ring[i - 1].x - ring[i].x) * (ring[i - 1].y + ring[i].y - 2 * ring[0].y);
    }
    return twice_area > 0;
}

}  // namespace

void check_each(const path& positions) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        found_in([&] { return fmt::format("position {}", i + 1); }, [&] { check(positions[i]); });
    }
}

int winding_as_written(const path& ring) {
    const trail unrolled = unroll_ring(ring, way::as_written);
    plane_ring drawn = chart{unrolled}.draw(unrolled);
    const bool anticlockwise = runs_anticlockwise(drawn);
    if (!anticlockwise) std::ranges::reverse(drawn);
    return find_fault({drawn}) ? 0 : anticlockwise ? 1 : -1;
}

void zone_builder::add_polygon(const std::vector<path>& rings, way taken) {
    std::vector<trail> trails;
    for (const path& ring : rings) {
        const auto name = [&] { return ring_name(trails.size()); };
        trails.push_back(found_in(name, [&] {
            check_each(ring);
            return unroll_ring(ring, taken);
        }));
    }

    const chart plane{trails.front()};
    std::vector<plane_ring> drawn;
    for (trail& ring : trails) {
        drawn.push_back(plane.draw(ring));
        if (runs_anticlockwise(drawn.back()) != (drawn.size() == 1)) {
            std::ranges::reverse(drawn.back());
            std::ranges::reverse(ring);
        }
    }
    if (const auto fault = find_fault(drawn)) {
        if (!fault->place) throw invalid_place{std::string{fault->problem}};
        const position at = plane.position_of(*fault->place);
        throw invalid_place{
            fmt::format("{} at latitude {:.9g}, longitude {:.10g}", fault->problem, at.latitude, at.longitude)};
    }

    int laps = 0;
    for (const trail& ring : trails) {
        add_edges(ring, area_);
        laps += laps_of(ring);
    }
    if (laps != 0) caps_.add({90.0 * plane.pole(), -180, 90.0 * plane.pole(), 180});
    if (plane.pole() > 0) north_turns_ += laps;
}

void zone_builder::add_route(const path& positions, way taken) {
    if (positions.empty()) throw invalid_place{"a route needs a position"};
    const trail along = unroll(positions, taken);
    if (along.size() == 1) routes_.push_back({positions.front(), positions.front()});
    add_edges(along, routes_);
}

zone zone_builder::build(std::string name, double radius) && {
    if (!(radius >= 0 && std::isfinite(radius))) {
        throw invalid_place{fmt::format("the radius is {}, and must be zero or more metres", radius)};
    }
    auto made = std::make_shared<shape>(shape{
        {}, std::move(name), outline{std::move(area_)}, north_turns_, outline{std::move(routes_)}, radius, caps_});
    box& bounds = made->bounds;
    bounds.add(made->area.bounds());
    if (!made->routes.empty()) bounds.add(widened(made->routes.bounds(), radius));
    if (bounds.west <= -180 || bounds.east >= 180 || bounds.south <= -90 || bounds.north >= 90) {
        bounds = {bounds.south, -180, bounds.north, 180};
    }
    made->sketch_words = sketch::draw(*made);
    return zone{std::move(made)};
}

}  // namespace vigil::geo::detail
