// One GeoJSON geometry as a zone. What cannot be read is thrown as invalid_place.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>
#include <vigil/geo/geojson.hpp>

namespace vigil::geo::detail {

using json = simdjson::dom::element;

// An object's member, in any letter case. One that is null counts as missing.
std::optional<json> member(json object, std::string_view name);

// Whether its "type" is this, in any letter case.
bool has_type(json object, std::string_view type);

// A string's contents, or any other value as JSON.
std::string as_text(json value);

// A number, also if it is in quotes.
double as_number(json value);

simdjson::dom::array as_array(std::optional<json> value, std::string_view expected);

[[noreturn]] void unexpected(std::optional<json> found, std::string_view expected);

zone read_geometry(std::optional<json> geometry, const std::string& name, const std::optional<json>& own_radius,
                   const geojson_options& options);

}  // namespace vigil::geo::detail
