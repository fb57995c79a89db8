// Checks rings and routes, and makes a zone of them.
#pragma once

#include <string>
#include <vector>
#include <vigil/geo/zone.hpp>

#include "outline.hpp"

namespace vigil::geo::detail {

// How an edge gets between ends that are more than 180 degrees of longitude apart.
enum class way : bool { as_written, over_date_line };

// Runs a part of a zone's making, and says where whatever it refuses was found.
auto found_in(const auto& describe_place, const auto& make) {
    try {
        return make();
    } catch (const invalid_place& problem) {
        throw invalid_place{fmt::format("{}: {}", describe_place(), problem.what())};
    }
}

inline std::string ring_name(std::size_t index) { return index == 0 ? "boundary" : fmt::format("hole {}", index); }

void check_each(const path& positions);

// Whether the ring, as written, is a sound polygon that runs anticlockwise (1), clockwise (-1) or is none (0).
int winding_as_written(const path& ring);

class zone_builder {
public:
    // The boundary, and then the holes.
    void add_polygon(const std::vector<path>& rings, way taken);
    void add_route(const path& positions, way taken);

    zone build(std::string name, double radius) &&;

private:
    std::vector<edge> area_;
    std::vector<edge> routes_;
    box caps_;  // the poles that polygons lie around
    int north_turns_ = 0;
};

}  // namespace vigil::geo::detail
