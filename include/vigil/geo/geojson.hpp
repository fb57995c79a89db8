// Zones from GeoJSON (RFC 7946).
#pragma once

#include <optional>
#include <string>
#include <vigil/geo/zone_map.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/source.hpp>

namespace vigil::geo {

// What an edge means whose ends are more than 180 degrees of longitude apart.
enum class long_edges { as_written, cross_date_line };

struct geojson_options {
    std::string name_property = "name";
    std::string radius_property = "radius";  // metres around a point or a line
    std::optional<double> radius{};          // for a feature without that property
    std::optional<long_edges> edges{};       // if unset, they are judged one by one, and a doubtful one is refused
};

// One zone for each feature, in the file's order. Throws record::read_error.
[[nodiscard]] zone_map read_geojson(record::source input, const geojson_options& options = {});

}  // namespace vigil::geo
