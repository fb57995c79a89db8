#include <vigil/geo/geojson.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "geojson_geometry.hpp"
#include "zone_builder.hpp"

namespace vigil::geo {
namespace detail {
namespace {

constexpr std::size_t largest_file = std::size_t{1} << 30U;
constexpr std::size_t deepest_json = 100;

std::string whole_text(record::source& input) {
    std::string text;
    for (auto block = input.next_block(); !block.empty(); block = input.next_block()) {
        if (text.size() + block.size() > largest_file) throw invalid_place{"GeoJSON is read up to 1 GiB"};
        text += block;
    }
    std::ranges::replace(text, '\x1e', ' ');  // starts each text of a GeoJSON text sequence
    return text;
}

// Reads every value, so that the parser stops where the text is wrong.
void walk(simdjson::ondemand::value value, std::size_t depth) {
    using simdjson::ondemand::json_type;
    if (depth == deepest_json) throw simdjson::simdjson_error{simdjson::DEPTH_ERROR};
    const json_type type = value.type();
    if (type == json_type::object) {
        for (auto each : value.get_object()) walk(each.value(), depth + 1);
    } else if (type == json_type::array) {
        for (auto each : value.get_array()) walk(each.value(), depth + 1);
    } else if (type == json_type::number) {
        static_cast<void>(value.get_double().value());
    } else if (type == json_type::string) {
        static_cast<void>(value.get_string().value());
    } else if (!value.is_null()) {
        static_cast<void>(value.get_bool().value());
    }
}

// The parser that builds a tree does not say where it failed, so the one that does not is asked.
[[noreturn]] void refuse_json(const std::string& file, std::size_t first_line, std::string_view text,
                              simdjson::error_code error) {
    if (error == simdjson::UTF8_ERROR) {
        throw record::read_error{{file}, "expected UTF-8, or a source::file with the encoding"};
    }
    const simdjson::padded_string padded{text};
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document;
    const char* stop = nullptr;
    if (parser.iterate(padded).get(document) == simdjson::SUCCESS) {
        try {
            walk(document, 0);
        } catch (const simdjson::simdjson_error& problem) {
            error = problem.error();
        }
        if (document.current_location().get(stop) != simdjson::SUCCESS) stop = nullptr;
    }
    record::location place{file, first_line > 1 ? first_line : 0};
    if (error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT || error == simdjson::UNCLOSED_STRING) {
        throw record::read_error{place, "this is not JSON: it is cut short, or has other text at its end"};
    }
    if (stop == nullptr || error == simdjson::DEPTH_ERROR) {
        throw record::read_error{place, fmt::format("this is not JSON: {}", simdjson::error_message(error))};
    }
    const auto offset = static_cast<std::size_t>(stop - padded.data());
    place.line = first_line + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
    const std::string_view rest = text.substr(offset, text.find_first_of("\r\n", offset) - offset);
    throw record::read_error{place, fmt::format("this is not JSON at {} or just before; JSON has no comments, NaN or "
                                                "last comma, and needs a comma between values",
                                                record::excerpt(rest))};
}

// Files from before RFC 7946 may name a system of coordinates.
void check_system(json object) {
    const std::optional<json> system = member(object, "crs");
    if (!system) return;
    const std::string text = simdjson::minify(*system);
    for (const std::string_view wgs84 : {"CRS84", "CRS:84", "4326", "4979"}) {
        if (text.find(wgs84) != std::string::npos) return;
    }
    throw invalid_place{
        fmt::format("the \"crs\" is {}; convert the file to WGS 84 (EPSG:4326)",
                    record::excerpt(simdjson::minify(member(*system, "properties").value_or(*system))))};
}

class feature_reader {
public:
    explicit feature_reader(const geojson_options& options) : options_(options) {}

    // A collection, a feature, a bare geometry, or an array of those.
    void read(json whole) {
        check_system(whole);
        if (whole.is_array() || has_type(whole, "FeatureCollection") || member(whole, "features")) {
            const auto items = whole.is_array() ? whole : member(whole, "features");
            for (const json each : as_array(items, "an array \"features\"")) read(each);
        } else {
            read_feature(whole);
        }
    }

    std::vector<zone> zones;

private:
    static std::optional<json> property(json feature, std::string_view name) {
        const std::optional<json> properties = member(feature, "properties");
        return properties ? member(*properties, name) : std::nullopt;
    }

    std::optional<std::string> name_of(json feature) const {
        for (const auto& given :
             {property(feature, options_.name_property), member(feature, "id"), property(feature, "id")}) {
            if (given && !as_text(*given).empty()) return as_text(*given);
        }
        return std::nullopt;
    }

    void read_feature(json feature) {
        const std::string numbered = fmt::format("feature {}", zones.size() + 1);
        const std::optional<std::string> name = name_of(feature);
        const auto place = [&] { return name ? fmt::format("{} ({})", numbered, record::excerpt(*name)) : numbered; };
        zones.push_back(found_in(place, [&] {
            if (!feature.is_object()) unexpected(feature, "a GeoJSON object");
            std::optional<json> geometry = member(feature, "geometry");
            if (!geometry && !has_type(feature, "Feature")) geometry = feature;
            if (geometry) check_system(*geometry);
            return read_geometry(geometry, name.value_or(numbered), property(feature, options_.radius_property),
                                 options_);
        }));
    }

    const geojson_options& options_;
};

// One JSON text or, if the first line is one by itself, one on each line.
std::vector<zone> read_texts(const std::string& file, std::string_view text, const geojson_options& options) {
    constexpr std::string_view blanks = " \t\r\n";
    feature_reader features{options};
    simdjson::dom::parser parser;
    json parsed;
    const auto parse = [&](std::string_view part) { return parser.parse(part.data(), part.size()).get(parsed); };

    const simdjson::error_code error = parse(text);
    if (error == simdjson::EMPTY) throw invalid_place{"the file is empty"};
    if (error == simdjson::SUCCESS) {
        features.read(parsed);
        return std::move(features.zones);
    }
    if (parse(text.substr(0, text.find('\n', text.find_first_not_of(blanks)))) != simdjson::SUCCESS) {
        refuse_json(file, 1, text, error);
    }
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (line.find_first_not_of(blanks) == std::string_view::npos) continue;
        if (const auto line_error = parse(line)) refuse_json(file, number, line, line_error);
        features.read(parsed);
    }
    return std::move(features.zones);
}

}  // namespace
}  // namespace detail

zone_map read_geojson(record::source input, const geojson_options& options) {
    try {
        return detail::read_texts(input.name(), detail::whole_text(input), options);
    } catch (const invalid_place& problem) {
        throw record::read_error{{input.name()}, problem.what()};
    }
}

}  // namespace vigil::geo
