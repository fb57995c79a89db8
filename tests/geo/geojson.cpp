#include <vigil/geo/geojson.hpp>

#include "support.hpp"

namespace {

zone_map from_text(const std::string& text, const geojson_options& options = {}) {
    return read_geojson(vigil::record::source::text(text, "z.json"), options);
}

std::string geometry(std::string_view type, std::string_view coordinates) {
    return fmt::format(R"({{"type": "{}", "coordinates": {}}})", type, coordinates);
}

std::string feature(std::string_view shape, std::string_view properties = R"({"name": "dock"})") {
    return fmt::format(R"({{"type": "Feature", "properties": {}, "geometry": {}}})", properties, shape);
}

std::string collection(std::string_view features) {
    return fmt::format("{{\"type\": \"FeatureCollection\",\n\"features\": [\n{}\n]}}\n", features);
}

std::string complaint(const std::string& text) {
    return refusal([&] { return from_text(text); });
}

std::string dock() { return feature(geometry("Polygon", "[[[10, 50], [12, 50], [12, 51], [10, 51], [10, 50]]]")); }

}  // namespace

TEST_CASE("each feature of a GeoJSON file is a zone") {
    const std::string islands = geometry(
        "MultiPolygon", "[[[[0,0],[4,0],[4,4],[0,4]], [[1,1],[2,1],[2,2],[1,2]]], [[[3,3],[6,3],[6,6],[3,6]]]]");
    const std::string mixed = fmt::format(R"({{"type": "GeometryCollection", "geometries": [{}, {}]}})", islands,
                                          geometry("MultiPoint", "[[20, 20], [21, 21]]"));
    const zone_map zones =
        from_text(collection(fmt::format("{}, {}, {}, {}, {}", feature(islands, "null"),
                                         feature(geometry("Point", "[2, 48]"), R"({"NAME": "Café", "radius": "100"})"),
                                         feature(geometry("LineString", "[[0, 60], [40, 60]]"), R"({"id": 7})"),
                                         feature("null"), feature(mixed, R"({"name": "mixed"})"))),
                  {.radius = 500});

    REQUIRE(zones.size() == 5);
    CHECK(zones.ids_at({3.5, 3.5}) == std::vector<std::uint32_t>{0, 4});
    CHECK(zones["feature 1"].contains({5, 5}));
    CHECK_FALSE(zones.contains({1.5, 1.5}));
    CHECK(zones["Café"].radius() == 100);
    CHECK(zones["7"].contains({60.004, 20}));  // the line follows the parallel
    CHECK(std::isinf(distance({0, 0}, zones["dock"])));
    CHECK(zones["mixed"].contains({21.004, 21}));
    CHECK_FALSE(zones["mixed"].contains({20.5, 20.5}));
}

TEST_CASE("GeoJSON as people save it gives the same zone") {
    const std::string crs = R"({"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}},)";
    for (const std::string& text : {
             dock(),
             "\xEF\xBB\xBF\r\n" + collection(dock()) + "\r\n",
             "[" + dock() + "]",
             dock() + "\r\n\r\n" + feature("null", "{}"),
             "\x1e" + dock() + "\n\x1e" + feature("null", "{}") + "\n",
             crs + collection(dock()).substr(1),
             feature(geometry("polygon", "[[[10, 50, 3], [10, 51, 3], [12, 51, 3], [12, 51, 3], [12, 50, 3]]]")),
             feature(geometry("POLYGON", R"([[["10", "50"], ["12.0", " 50"], [1.2e1, 51], [10, 51]]])")),
         }) {
        const zone place = from_text(text)["dock"];
        CHECK_MESSAGE(place.contains({50.9, 11.9}), text);
        CHECK_FALSE(place.contains({11.9, 50.9}));
    }
}

TEST_CASE("GeoJSON crosses the date line whether or not it is cut there") {
    for (const std::string& text : {
             geometry("MultiPolygon",
                      "[[[[170,0],[180,0],[180,9],[170,9]]], "
                      "[[[-180.00000000000006,0],[-170,0],[-170,9],[-180,9]]]]"),
             geometry("Polygon", "[[[170,0],[-170,0],[-170,9],[170,9]]]"),
             geometry("Polygon", "[[[170,0],[190,0],[190,9],[170,9]]]"),
             geometry("Polygon", "[[[170,9],[-170,9],[-170,0],[-175,1],[175,-1]]]"),
             geometry("LineString", "[[170,5],[-170,5]]"),
         }) {
        const zone_map zones = from_text(text, {.radius = 10});
        for (const double longitude : {175.0, 180.0, -175.0})
            CHECK_MESSAGE(zones.ids_at({5, longitude}).size() == 1, text);
        CHECK_FALSE(zones.contains({5, 0}));
    }

    CHECK(from_text(geometry("Polygon", "[[[-100,0],[100,0],[100,9],[-100,9]]]")).contains({5, 0}));
    CHECK(from_text(geometry("LineString", "[[-180,0],[180,0]]"), {.radius = 1}).contains({0, 0}));
    const zone_map antarctica =
        from_text(geometry("Polygon", "[[[-180,-80],[-60,-65],[90,-70],[180,-80],[180,-90],[-180,-90],[-180,-80]]]"));
    CHECK(antarctica.contains({-85, 180}));
    CHECK(antarctica.contains({-90, 0}));
    CHECK_FALSE(antarctica.contains({-60, 0}));

    const std::string doubtful = geometry("Polygon", "[[[-170,0],[170,0],[170,9],[-170,9]]]");
    CHECK(complaint(doubtful).starts_with(
        "z.json: feature 1: boundary: the edge from longitude -170 to 170 may cross the date line or go the long way"));
    CHECK(from_text(doubtful, {.edges = long_edges::as_written}).contains({5, 0}));
    CHECK(from_text(doubtful, {.edges = long_edges::cross_date_line}).contains({5, 180}));
}

TEST_CASE("an error in GeoJSON names the feature and the place") {
    const auto second = [](const std::string& shape) {
        const std::string message = complaint(collection(dock() + ",\n" + feature(shape)));
        const std::string start = R"(z.json: feature 2 ("dock"): )";
        return message.starts_with(start) ? message.substr(start.size()) : "misplaced: " + message;
    };
    CHECK(second(geometry("MultiPolygon", "[[], [[[0,0],[4,2],[4,0],[0,2]]]]")) ==
          "polygon 2: edges cross or touch at latitude 1, longitude 2");
    CHECK(second(geometry("Polygon", "[[[0,0],[4,0],[4,4]], [[3,1],[3,\"x\"]]]")) ==
          R"(hole 1: position 2: expected a number, found "x")");
    CHECK(second(geometry("Polygon", "[[0,0],[4,0],[4,4]]")) ==
          R"(boundary: position 1: expected [longitude, latitude], found "0")");
    CHECK(second(geometry("Polygon", "[[[0,0],[200,0],[4,4]]]")) ==
          "boundary: position 2: longitude 200 is not between -180 and 180");
    CHECK(second(geometry("Point", "[35.7, 139.7]")).ends_with("are latitude and longitude swapped?"));
    CHECK(second(geometry("Point", "[1, 2]")).starts_with("a point or a line needs a radius in metres"));
    CHECK(second(geometry("Circle", "[1, 2]")) ==
          R"(expected a "type" such as Polygon, LineString or Point, found "Circle")");
    CHECK(second(R"({"type": "Polygon"})") == R"(expected an array "coordinates", found nothing)");

    CHECK(complaint(collection(dock() + "\n" + dock())).starts_with("z.json: line 4: this is not JSON"));
    CHECK(complaint(dock() + "\n" + dock() + "\n{]").starts_with("z.json: line 3: this is not JSON"));
    CHECK(complaint(collection(dock()).substr(0, 90)).starts_with("z.json: this is not JSON"));
    CHECK(complaint(std::string(5000, '[') + std::string(5000, ']')).starts_with("z.json: this is not JSON"));
    CHECK(complaint(" \n") == "z.json: the file is empty");
    CHECK(complaint(R"({"crs": {"properties": {"name": "EPSG:3857"}}, "features": []})")
              .ends_with("convert the file to WGS 84 (EPSG:4326)"));
}
