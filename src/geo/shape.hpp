// What a zone is made of: polygons, and routes that a radius widens. A circle's route is one position.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include <vigil/geo/zone.hpp>

#include "outline.hpp"

namespace vigil::geo::detail {

struct shape {
    std::vector<std::uint32_t> sketch_words;
    std::string name;
    outline area;         // the interior is on the left of each edge
    int north_turns = 0;  // how many polygons lie around the north pole
    outline routes;
    double radius = 0;
    box bounds;  // has every longitude if the zone touches the date line or a pole

    // Exact, and slower than the sketch.
    bool contains(position where) const;
    bool area_contains(position where) const;

    // One box, or one on each side of the date line.
    std::vector<box> cover() const;
};

// The box that holds everything within this many metres of another. It may reach over the date line.
box widened(const box& inner, double metres);

}  // namespace vigil::geo::detail
