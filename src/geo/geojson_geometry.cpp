#include "geojson_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vigil/record/format/numbers.hpp>

#include "../record/ascii.hpp"
#include "zone_builder.hpp"

namespace vigil::geo::detail {
namespace {

void for_each_numbered(simdjson::dom::array items, std::string_view noun, const auto& read) {
    std::size_t number = 0;
    for (const json item : items) {
        ++number;
        found_in([&] { return fmt::format("{} {}", noun, number); }, [&] { read(item); });
    }
}

// Conversions between systems leave such values as 180.00000000000006.
double snapped(double degrees, double limit) {
    return std::abs(std::abs(degrees) - limit) < 1e-9 ? std::copysign(limit, degrees) : degrees;
}

position read_position(std::optional<json> value) {
    constexpr std::string_view expected = "[longitude, latitude]";
    const simdjson::dom::array numbers = as_array(value, expected);
    if (numbers.size() < 2 || numbers.at(0).is_array()) unexpected(value, expected);
    return {snapped(as_number(numbers.at(1).value()), 90), snapped(as_number(numbers.at(0).value()), 180)};
}

// The positions of a line or a ring, and the widest step in longitude between them.
struct stroke {
    stroke(std::optional<json> value, bool closed) {
        const simdjson::dom::array items = as_array(value, "an array of positions");
        positions.reserve(items.size());
        for_each_numbered(items, "position", [&](json each) { positions.push_back(read_position(each)); });
        for (std::size_t i = 0; i + (closed ? 0 : 1) < positions.size(); ++i) {
            const position next = positions[(i + 1) % positions.size()];
            const double step = std::abs(next.longitude - positions[i].longitude);
            if (step > widest_step && step != 360)
                std::tie(widest_step, widest) = std::pair{step, edge{positions[i], next}};
        }
        // Web maps let a drawing run on over the date line, to longitudes such as 190.
        if (widest_step <= 180 && std::ranges::any_of(positions, is_valid)) {
            for (position& each : positions) {
                if (std::abs(each.longitude) > 180 && std::abs(each.longitude) <= 360)
                    each.longitude = std::remainder(each.longitude, 360);
            }
        }
        check_each(positions);
    }

    path positions;
    double widest_step = 0;  // apart from those between -180 and 180
    edge widest{};
};

class geometry_reader {
public:
    explicit geometry_reader(std::optional<long_edges> edges) : edges_(edges) {}

    void read(json geometry) {
        if (has_type(geometry, "GeometryCollection")) {
            return for_each_numbered(as_array(member(geometry, "geometries"), "an array \"geometries\""), "geometry",
                                     [&](json each) { read(each); });
        }
        if (read_as(geometry, "Polygon", "polygon", &geometry_reader::read_polygon) ||
            read_as(geometry, "LineString", "line", &geometry_reader::read_line) ||
            read_as(geometry, "Point", "point", &geometry_reader::read_point)) {
            return;
        }
        unexpected(member(geometry, "type"), "a \"type\" such as Polygon, LineString or Point");
    }

    zone_builder parts;
    bool needs_radius = false;

private:
    bool read_as(json geometry, const std::string& type, std::string_view noun,
                 void (geometry_reader::*read_one)(json)) {
        const bool single = has_type(geometry, type);
        if (!single && !has_type(geometry, "Multi" + type)) return false;
        const std::optional<json> coordinates = member(geometry, "coordinates");
        const simdjson::dom::array items = as_array(coordinates, "an array \"coordinates\"");
        if (single && items.size() != 0) (this->*read_one)(*coordinates);
        if (!single) for_each_numbered(items, noun, [&](json each) { (this->*read_one)(each); });
        return true;
    }

    void read_point(json coordinates) {
        const position centre = read_position(coordinates);
        check(centre);
        parts.add_route({centre}, way::as_written);
        needs_radius = true;
    }

    void read_line(json coordinates) {
        const stroke line{coordinates, false};
        const path& ends = line.positions;
        const bool spans_the_map = ends.size() == 2 && std::abs(ends[0].longitude - ends[1].longitude) == 360;
        parts.add_route(line.positions, spans_the_map ? way::as_written : way_of(line, false));
        needs_radius = true;
    }

    void read_polygon(json coordinates) {
        std::vector<path> rings;
        way taken{};
        for (const json each : as_array(coordinates, "an array of rings")) {
            found_in([&] { return ring_name(rings.size()); },
                     [&] {
                         stroke ring{each, true};
                         if (rings.empty()) taken = way_of(ring, true);
                         rings.push_back(std::move(ring.positions));
                     });
        }
        if (!rings.empty()) parts.add_polygon(rings, taken);
    }

    // RFC 7946 has shapes cut at the date line, so that a long edge means what it says, but many files are not cut.
    // A step of over 270 degrees suggests a crossing, and so does a ring that breaks the RFC's rules as written.
    way way_of(const stroke& drawn, bool closed) const {
        if (drawn.widest_step <= 180) return way::over_date_line;
        if (edges_) return *edges_ == long_edges::as_written ? way::as_written : way::over_date_line;

        const bool leaps = drawn.widest_step > 270;
        if (!closed && leaps) return way::over_date_line;
        if (closed) {
            const int winding = winding_as_written(drawn.positions);
            if (winding == 0 || (winding < 0 && leaps)) return way::over_date_line;
            if (winding > 0 && !leaps) return way::as_written;
        }
        throw invalid_place{fmt::format(
            "the edge from longitude {} to {} may cross the date line or go the long way round; cut it at the date "
            "line, or set the option edges to long_edges::cross_date_line or long_edges::as_written",
            drawn.widest.from.longitude, drawn.widest.to.longitude)};
    }

    std::optional<long_edges> edges_;
};

}  // namespace

std::optional<json> member(json object, std::string_view name) {
    simdjson::dom::object members;
    if (object.get(members) != simdjson::SUCCESS) return std::nullopt;
    std::optional<json> found;
    for (const auto [key, value] : members) {
        if (value.is_null()) continue;
        if (key == name) return value;
        if (!found && record::detail::equal_ignoring_case(key, name)) found = value;
    }
    return found;
}

bool has_type(json object, std::string_view type) {
    const std::optional<json> given = member(object, "type");
    return given && given->is_string() && record::detail::equal_ignoring_case(given->get_string(), type);
}

std::string as_text(json value) {
    return value.is_string() ? std::string{std::string_view{value}} : simdjson::minify(value);
}

double as_number(json value) {
    if (value.is_number()) return value.get_double();
    if (value.is_string()) {
        if (const auto parsed = record::floating<double>{}.parse(record::detail::trim(value.get_string())))
            return *parsed;
    }
    unexpected(value, "a number");
}

simdjson::dom::array as_array(std::optional<json> value, std::string_view expected) {
    if (!value || !value->is_array()) unexpected(value, expected);
    return value->get_array();
}

void unexpected(std::optional<json> found, std::string_view expected) {
    throw invalid_place{record::detail::mismatch(expected, found ? as_text(*found) : "")};
}

zone read_geometry(std::optional<json> geometry, const std::string& name, const std::optional<json>& own_radius,
                   const geojson_options& options) {
    geometry_reader reader{options.edges};
    if (geometry) reader.read(*geometry);

    double radius = 0;
    if (reader.needs_radius && own_radius) {
        radius = found_in([&] { return options.radius_property; }, [&] { return as_number(*own_radius); });
    } else if (reader.needs_radius && options.radius) {
        radius = *options.radius;
    } else if (reader.needs_radius) {
        throw invalid_place{
            fmt::format("a point or a line needs a radius in metres: give it the property {}, or set "
                        "the option radius or radius_property",
                        record::excerpt(options.radius_property))};
    }
    return std::move(reader.parts).build(name, radius);
}

}  // namespace vigil::geo::detail
