// What one writes by hand: the haversine, a count of crossings, a loop over a route, and Boost.Geometry's R-tree.
#pragma once

#include <vigil/geo/position.hpp>

#include <simdjson.h>

#include <algorithm>
#include <boost/geometry/algorithms/is_valid.hpp>
#include <boost/geometry/algorithms/within.hpp>
#include <boost/geometry/formulas/vincenty_inverse.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/geometries/ring.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/srs/spheroid.hpp>
#include <boost/geometry/strategies/relate/cartesian.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>
#include <unordered_map>
#include <vector>

namespace plain {

namespace bg = boost::geometry;
using vigil::geo::path;
using vigil::geo::position;

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr double earth_radius = 6'371'009;

inline double haversine(position from, position to) {
    const double north = std::sin((to.latitude - from.latitude) * degree / 2);
    const double east = std::sin((to.longitude - from.longitude) * degree / 2);
    const double cosines = std::cos(from.latitude * degree) * std::cos(to.latitude * degree);
    return 2 * earth_radius * std::asin(std::sqrt(north * north + cosines * east * east));
}

inline double vincenty(position from, position to) {
    return bg::formula::vincenty_inverse<double, true, false>::apply(from.longitude * degree, from.latitude * degree,
                                                                     to.longitude * degree, to.latitude * degree,
                                                                     bg::srs::spheroid<double>{})
        .distance;
}

inline bool encloses(const path& ring, position where) {
    bool odd = false;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        const position from = ring[i - 1];
        const position to = ring[i];
        if ((from.latitude > where.latitude) == (to.latitude > where.latitude)) continue;
        const double share = (where.latitude - from.latitude) / (to.latitude - from.latitude);
        odd ^= where.longitude < from.longitude + share * (to.longitude - from.longitude);
    }
    return odd;
}

// On a flat map. It stops at the first edge that is within `enough`.
inline double distance_to(const path& route, position where, double enough = 0) {
    constexpr double north = earth_radius * degree;
    const double east = north * std::cos(where.latitude * degree);
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < route.size() && least > enough * enough; ++i) {
        const double x = (where.longitude - route[i - 1].longitude) * east;
        const double y = (where.latitude - route[i - 1].latitude) * north;
        const double dx = (route[i].longitude - route[i - 1].longitude) * east;
        const double dy = (route[i].latitude - route[i - 1].latitude) * north;
        const double share = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
        least = std::min(least, (x - share * dx) * (x - share * dx) + (y - share * dy) * (y - share * dy));
    }
    return std::sqrt(least);
}

class Tree {
public:
    explicit Tree(const std::vector<path>& rings) {
        std::vector<entry> entries;
        for (const path& ring : rings) {
            auto& added = rings_.emplace_back();
            for (const position corner : ring) added.emplace_back(corner.longitude, corner.latitude);
            const auto [west, east] = std::ranges::minmax(ring, {}, &position::longitude);
            const auto [south, north] = std::ranges::minmax(ring, {}, &position::latitude);
            entries.emplace_back(box{{west.longitude, south.latitude}, {east.longitude, north.latitude}},
                                 entries.size());
        }
        tree_ = {entries.begin(), entries.end()};
    }

    bool all_valid() const {
        return std::ranges::all_of(rings_, [](const auto& ring) { return bg::is_valid(ring); });
    }

    void ids_at(position where, std::vector<std::uint32_t>& ids) {
        const point wanted{where.longitude, where.latitude};
        candidates_.clear();
        tree_.query(bg::index::intersects(wanted), std::back_inserter(candidates_));
        ids.clear();
        for (const auto& [bounds, id] : candidates_) {
            if (bg::within(wanted, rings_[id])) ids.push_back(id);
        }
    }

private:
    using point = bg::model::point<double, 2, bg::cs::cartesian>;
    using box = bg::model::box<point>;
    using entry = std::pair<box, std::uint32_t>;

    std::vector<bg::model::ring<point, false>> rings_;
    bg::index::rtree<entry, bg::index::quadratic<16>> tree_;
    std::vector<entry> candidates_;
};

// Returns how many zones it has read, checked and indexed.
inline std::size_t load_geojson(const std::string& text) {
    simdjson::dom::parser parser;
    std::vector<path> rings;
    for (const simdjson::dom::element feature : parser.parse(text)["features"]) {
        path& ring = rings.emplace_back();
        for (const simdjson::dom::element corner : feature["geometry"]["coordinates"].at(0)) {
            ring.push_back({corner.at(1), corner.at(0)});
        }
    }
    return Tree{rings}.all_valid() ? rings.size() : 0;
}

class Crossings {
public:
    Crossings(Tree& tree, const std::vector<path>& rings, double margin)
        : tree_(tree), rings_(rings), margin_(margin) {}

    // Returns how many zones the object entered or left.
    std::size_t move(int object, position where) {
        tree_.ids_at(where, found_);
        std::vector<std::uint32_t>& zones = zones_of_[object];
        std::size_t changes = std::erase_if(zones, [&](std::uint32_t id) {
            return std::ranges::find(found_, id) == found_.end() && distance_to(rings_[id], where, margin_) > margin_;
        });
        for (const std::uint32_t id : found_) {
            if (std::ranges::find(zones, id) != zones.end()) continue;
            zones.push_back(id);
            ++changes;
        }
        return changes;
    }

private:
    Tree& tree_;
    const std::vector<path>& rings_;
    double margin_;
    std::unordered_map<int, std::vector<std::uint32_t>> zones_of_;
    std::vector<std::uint32_t> found_;
};

}  // namespace plain
