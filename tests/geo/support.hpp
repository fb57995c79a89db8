#pragma once

#include <vigil/geo/zone.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ostream>
#include <random>
#include <string>

#include "geo/boost_geometry.hpp"

using namespace vigil::geo;

inline constexpr double radians = std::numbers::pi / 180;

std::string refusal(const auto& action) {
    try {
        static_cast<void>(action());
    } catch (const std::exception& problem) {
        return problem.what();
    }
    return "no error";
}

inline position wrapped(position where) {
    return {std::clamp(where.latitude, -90.0, 90.0), std::remainder(where.longitude, 360)};
}

inline path wrapped(path positions) {
    for (position& each : positions) each = wrapped(each);
    return positions;
}

inline position part_way(position from, position to, double share) {
    return {std::lerp(from.latitude, to.latitude, share), std::lerp(from.longitude, to.longitude, share)};
}

// By Boost.Geometry's own geographic formulas.
inline double karney(position from, position to) { return vigil::geo::detail::geodesic{from, to}.length; }

inline position travel(position from, double bearing, double metres) {
    vigil::geo::detail::geodesic line{from, from};
    line.azimuth = std::remainder(bearing, 360) * radians;
    return line.at(metres);
}

class Dice {
public:
    double between(double low, double high) { return low + (high - low) * static_cast<double>(bits_()) / 0x1p32; }
    double of_any_size(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }

    // Often next to a pole or the date line.
    position anywhere() {
        const double side = bits_() % 2 == 0 ? 1 : -1;
        const double latitude = bits_() % 4 == 0 ? 90 - of_any_size(1e-5, 10) : between(0, 90);
        const double longitude = bits_() % 3 == 0 ? 180 + between(-1, 1) * of_any_size(1e-5, 10) : between(0, 360);
        return wrapped(position{side * latitude, longitude});
    }

    position near(position centre, double metres) { return travel(centre, between(0, 360), metres); }

    // Corners at random distances around a centre, with longitudes that may pass 180.
    path star(position centre, double least, double most, int corners) {
        path ring;
        for (int i = 0; i < corners; ++i) {
            const double angle = (i + between(0, 0.4)) * 360 / corners * radians;
            const double reach = between(least, most);
            ring.push_back({centre.latitude + reach * std::sin(angle), centre.longitude + reach * std::cos(angle)});
        }
        return ring;
    }

private:
    std::mt19937 bits_{7946};
};
