// What is asked of Boost.Geometry. It is slow to compile, so one source file includes it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include <vigil/geo/position.hpp>

namespace vigil::geo::detail {

// Thomas's series: quick, but it worsens towards the antipode.
double series_distance(position from, position to);

// By Karney's method, which is right everywhere.
struct geodesic {
    geodesic(position from, position to);

    position at(double metres) const;

    position start;
    double azimuth;  // in radians
    double length;
};

struct plane_point {
    double x;
    double y;
};
using plane_ring = std::vector<plane_point>;

struct polygon_fault {
    std::string_view problem;
    std::optional<plane_point> place;
};

// The rings are closed. The first runs anticlockwise, and the holes after it clockwise.
std::optional<polygon_fault> find_fault(const std::vector<plane_ring>& rings);

}  // namespace vigil::geo::detail
