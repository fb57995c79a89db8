// Zones and positions for the benchmark. The area grows with the number of zones, so that a position is in as many.
#pragma once

#include <vigil/geo/position.hpp>

#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <vector>

namespace scenes {

using vigil::geo::path;
using vigil::geo::position;

inline constexpr position centre{45, 10};

// Roughly, near the centre.
inline position moved(position from, double east, double north) {
    return {from.latitude + north / 111'100, from.longitude + east / 78'800};
}

enum class Layout { even, mixed, clustered };

class Maker {
public:
    double between(double low, double high) { return std::uniform_real_distribution{low, high}(bits_); }
    position near(position middle, double metres) {
        return moved(middle, between(-metres, metres), between(-metres, metres));
    }

    // Closed, and anticlockwise. Its distance from the middle swells and shrinks by up to a third.
    path ring(position middle, double radius, int corners) {
        const double phase = between(0, 7);
        path drawn;
        for (int i = 0; i < corners; ++i) {
            const double angle = 2 * std::numbers::pi * (i + between(0, 0.5)) / corners;
            const double reach = radius * (5 + std::sin(5 * angle + phase)) / 6;
            drawn.push_back(moved(middle, reach * std::cos(angle), reach * std::sin(angle)));
        }
        drawn.push_back(position{drawn.front()});
        return drawn;
    }

    // Legs of about 200 m, heading north-east through the centre.
    path route(int legs) {
        path waypoints{moved(centre, -50.0 * legs, -50.0 * legs)};
        while (std::ssize(waypoints) <= legs) waypoints.push_back(near(moved(waypoints.back(), 100, 100), 150));
        return waypoints;
    }

    // Of 300 m, evenly spread; of 10 m to 3 km; or of 100 m, in ten towns that thin out from their middles.
    std::vector<path> zones(Layout layout, std::size_t count, int corners = 8) {
        const double half_side = 500 * std::sqrt(static_cast<double>(count));
        path towns(10);
        for (position& town : towns) town = near(centre, 2'000'000);

        std::vector<path> rings;
        std::normal_distribution sprawl{0.0, half_side / 15};
        for (std::size_t i = 0; i < count; ++i) {
            if (layout == Layout::even) {
                rings.push_back(ring(near(centre, half_side), 300, corners));
            } else if (layout == Layout::mixed) {
                rings.push_back(ring(near(centre, 3 * half_side), 10 * std::pow(300, between(0, 1)), corners));
            } else {
                rings.push_back(ring(moved(towns[i % towns.size()], sprawl(bits_), sprawl(bits_)), 100, corners));
            }
        }
        return rings;
    }

    // Each is inside a zone chosen at random.
    path hits(const std::vector<path>& rings, std::size_t count) {
        path positions(count);
        for (position& each : positions) {
            const path& ring = rings[bits_() % rings.size()];
            const std::size_t half = ring.size() / 2;
            const std::size_t corner = bits_() % half;
            const double share = between(0.1, 0.9);
            each = {std::lerp(ring[corner].latitude, ring[corner + half].latitude, share),
                    std::lerp(ring[corner].longitude, ring[corner + half].longitude, share)};
        }
        return positions;
    }

    // Each is within 1.5 km each way of a zone chosen at random.
    path scattered(const std::vector<path>& rings, std::size_t count) {
        path positions = hits(rings, count);
        for (position& each : positions) each = near(each, 1500);
        return positions;
    }

    // The objects take turns, and each wanders up to 30 m a step from a start in a zone.
    path tracks(const std::vector<path>& rings, std::size_t objects, std::size_t count) {
        path positions = hits(rings, objects);
        while (positions.size() < count) positions.push_back(near(positions[positions.size() - objects], 30));
        return positions;
    }

private:
    std::mt19937 bits_{1};
};

}  // namespace scenes
