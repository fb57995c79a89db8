#include <vigil/geo/position.hpp>

#include <algorithm>
#include <cmath>

#include "boost_geometry.hpp"
#include "wgs84.hpp"

namespace vigil::geo {
namespace detail {
namespace {

// Each method is used only as far as it is right to a millimetre, or to one part in 10^8.
constexpr double flat_degrees = 0.25;
constexpr double longest_arc_chord = 350'000;
constexpr double longest_series_chord = 11'000'000;

// Every radius of curvature is within 0.51% of this.
constexpr double middle_radius = (tightest_radius + widest_radius) / 2;

// To 0.016%, from -90 to 90 degrees.
double rough_sine(double degrees) {
    const double x = degrees * degree;
    const double x2 = x * x;
    return x * (1 - x2 * (1. / 6) + x2 * x2 * (1. / 120 - x2 * (1. / 5040)));
}

bool are_close(position from, position to) {
    return std::max(std::abs(to.latitude - from.latitude), std::abs(eastward(from, to))) < flat_degrees;
}

// Pythagoras on a map of the middle latitude, with the next term for the meeting of the meridians.
double flat_distance(position from, position to) {
    const flat_map map{(from.latitude + to.latitude) / 2};
    const double east = eastward(from, to);
    const double bend = squared(east) * (squared(degree) / 12);
    return std::sqrt(squared(map.north * (to.latitude - from.latitude)) * (1 - bend * (3 - 2 * squared(map.width))) +
                     squared(map.east * east) * (1 - bend * (1 - squared(map.width))));
}

// The straight line through the earth between two positions.
class chord {
public:
    chord(position from, position to) : start_(on_meridian(from.latitude)), end_(on_meridian(to.latitude)) {
        const point_in_space step = end_ - start_;
        squared_length_ = step.dot(step) + 4 * start_.x * end_.x * squared(sine(eastward(from, to) / 2));
    }

    bool longer_than(double metres) const { return squared_length_ > squared(metres); }

    // The arc over it that has the ellipsoid's curvature half way along, in its direction.
    double arc() const {
        constexpr double bulge = eccentricity_squared / (1 - eccentricity_squared);
        const double height = (start_.z + end_.z) * (0.5 / (equatorial_radius * (1 - flattening)));
        const double rise = bulge * squared(end_.z - start_.z);
        const double bend = squared(squared_length_ + rise) /
                            (squared(equatorial_radius) * (1 + bulge * squared(height)) * (squared_length_ + 1e-30));
        return std::sqrt(squared_length_) * (1 + bend * (1. / 24 + bend * (3. / 640 + bend * (5. / 7168))));
    }

private:
    point_in_space start_;
    point_in_space end_;
    double squared_length_;
};

double over_ground(const chord& line, position from, position to) {
    if (!line.longer_than(longest_arc_chord)) return line.arc();
    return line.longer_than(longest_series_chord) ? geodesic{from, to}.length : series_distance(from, to);
}

// At most how many metres an edge that is straight in latitude and longitude strays from the geodesic.
double straying(position from, position to) {
    const double east = std::abs(eastward(from, to)) * degree;
    const double north = std::abs(to.latitude - from.latitude) * degree;
    const double highest = std::max(std::abs(from.latitude), std::abs(to.latitude));
    return widest_radius / 8 * east * sine(highest) * (2 * north + east * (cosine(highest) + north));
}

// Appends what follows `from`, up to `to`. They lie at these distances along the line.
void follow(const geodesic& line, position from, double start, position to, double end, path& positions) {
    if (end - start <= leeway || straying(from, to) <= leeway) return positions.push_back(to);
    const double half_way = (start + end) / 2;
    const position middle = line.at(half_way);
    follow(line, from, start, middle, half_way, positions);
    follow(line, middle, half_way, to, end, positions);
}

}  // namespace

void refuse(position impossible) {
    if (std::abs(impossible.latitude) <= 90) {
        throw invalid_place{fmt::format("longitude {} is not between -180 and 180", impossible.longitude)};
    }
    const bool fits_swapped = is_valid({impossible.longitude, impossible.latitude});
    throw invalid_place{fmt::format("latitude {} is not between -90 and 90{}", impossible.latitude,
                                    fits_swapped ? "; are latitude and longitude swapped?" : "")};
}

double rough_distance(position from, position to, double limit) {
    check(from);
    check(to);
    const double north = to.latitude - from.latitude;
    if (std::abs(north) * shortest_degree_north > 4 * limit + leeway) return infinity;

    // The haversine gives the angle on a sphere, and the ellipsoid's radii bound the distance that goes with it.
    if (limit > 1 && limit < longest_series_chord) {
        const double haversine = squared(rough_sine(north / 2)) + rough_sine(90 - std::abs(from.latitude)) *
                                                                      rough_sine(90 - std::abs(to.latitude)) *
                                                                      squared(rough_sine(eastward(from, to) / 2));
        const double at_limit = squared(rough_sine(limit * (0.5 / degree / middle_radius)));
        if (std::abs(haversine - at_limit) > 0.012 * at_limit) return std::copysign(infinity, haversine - at_limit);
    }
    return distance(from, to);
}

}  // namespace detail

double distance(position from, position to) {
    detail::check(from);
    detail::check(to);
    if (detail::are_close(from, to)) return detail::flat_distance(from, to);
    return detail::over_ground({from, to}, from, to);
}

path shortest_path(const path& waypoints) {
    path positions;
    for (const position next : waypoints) {
        detail::check(next);
        // Along the equator nothing strays, but the shortest way to the far side of the earth leaves it.
        const bool far_side = !positions.empty() && std::abs(detail::eastward(positions.back(), next)) > 90;
        if (positions.empty() || (!far_side && detail::straying(positions.back(), next) <= detail::leeway)) {
            positions.push_back(next);
            continue;
        }
        const detail::geodesic line{positions.back(), next};
        const position middle = line.at(line.length / 2);
        detail::follow(line, line.start, 0, middle, line.length / 2, positions);
        detail::follow(line, middle, line.length / 2, next, line.length, positions);
    }
    return positions;
}

}  // namespace vigil::geo
