// The ellipsoid, and two ways to measure on it with little trigonometry: a flat map of a small area, and chords.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vigil/geo/position.hpp>

namespace vigil::geo::detail {

inline constexpr double equatorial_radius = 6'378'137;
inline constexpr double flattening = 1 / 298.257223563;
inline constexpr double eccentricity_squared = flattening * (2 - flattening);

// The least and greatest radii of curvature: along a meridian at the equator, and at a pole.
inline constexpr double tightest_radius = equatorial_radius * (1 - eccentricity_squared);
inline constexpr double widest_radius = equatorial_radius / (1 - flattening);

inline constexpr double degree = std::numbers::pi / 180;
inline constexpr double shortest_degree_north = tightest_radius * degree;

// An estimate that is closer than this to a limit, in metres, leaves the verdict to the exact distance.
inline constexpr double leeway = 0.01;

constexpr double squared(double value) { return value * value; }

// With no branch, where the sign is hard to predict.
inline double positive_part(double value) { return (value + std::abs(value)) / 2; }

// For -90 to 90 degrees, to the last bit or two. Without the library's branches, several of these run at once.
inline double sine(double degrees) {
    constexpr auto terms = [] {
        std::array<double, 10> taylor{1};
        for (std::size_t n = 1; n < taylor.size(); ++n)
            taylor[n] = -taylor[n - 1] / static_cast<double>(2 * n * (2 * n + 1));
        return taylor;
    }();
    const double x = degrees * degree;
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const double x8 = x4 * x4;
    const auto two = [&](std::size_t first) { return terms[first] + terms[first + 1] * x2; };
    return x * (two(0) + two(2) * x4 + (two(4) + two(6) * x4 + two(8) * x8) * x8);
}

inline double cosine(double degrees) { return sine(90 - std::abs(degrees)); }

// The radius of curvature from east to west, as a multiple of the equator's: 1 / sqrt(1 - e^2 sin^2), by its series.
inline double swelling(double squared_sine) {
    const double u = eccentricity_squared * squared_sine;
    return 1 + u * (1. / 2 + u * (3. / 8)) + u * u * u * (5. / 16 + u * (35. / 128 + u * (63. / 256)));
}

// Degrees east, the short way round.
inline double eastward(position from, position to) {
    const double step = to.longitude - from.longitude;
    return std::abs(step) <= 180 ? step : step - std::copysign(360, step);
}

inline position between(position from, position to, double share) {
    return {from.latitude + share * (to.latitude - from.latitude),
            from.longitude + share * (to.longitude - from.longitude)};
}

// Distances between which a flat map cannot tell whether the true one is within a limit.
struct doubt {
    double from;
    double to;
};

// A map that is true to scale along one parallel.
struct flat_map {
    explicit flat_map(double latitude) : width(cosine(latitude)) {
        const double swollen = swelling(1 - squared(width));
        east = equatorial_radius * degree * width * swollen;
        north = shortest_degree_north * swollen * squared(swollen);
    }

    // The most by which its scale is wrong within this many metres of the parallel, as a share.
    double distortion(double metres) const {
        const double angle = metres * (1 / tightest_radius);
        return angle * (1 / width + angle + 2 * eccentricity_squared);
    }

    static doubt doubt_about(double limit, double distortion) {
        return {std::max(0.0, limit * (1 - distortion) - leeway), limit * (1 + 2 * distortion) + leeway};
    }

    // Beyond this distortion the map is of no use.
    static constexpr double tolerable = 0.1;

    double width;  // the cosine of the latitude
    double east;   // metres in a degree
    double north;
};

// Metres from the earth's centre.
struct point_in_space {
    double x;
    double y;
    double z;

    point_in_space operator-(const point_in_space& other) const { return {x - other.x, y - other.y, z - other.z}; }
    point_in_space operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double dot(const point_in_space& other) const { return x * other.x + y * other.y + z * other.z; }
    double length() const { return std::sqrt(dot(*this)); }
};

// The point of this latitude that has the longitude 0.
inline point_in_space on_meridian(double latitude) {
    const double height = sine(latitude);
    const double radius = equatorial_radius * swelling(squared(height));
    return {radius * cosine(latitude), 0, radius * (1 - eccentricity_squared) * height};
}

inline point_in_space in_space(position where) {
    const point_in_space unturned = on_meridian(where.latitude);
    const double half = sine(where.longitude / 2);
    return {unturned.x * (1 - 2 * squared(half)), unturned.x * 2 * half * cosine(where.longitude / 2), unturned.z};
}

}  // namespace vigil::geo::detail
