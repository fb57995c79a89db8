// Each feature of vigil::geo beside hand-written code, and the index among 100 and 100,000 zones.
#include <vigil/geo.hpp>

#include <span>
#include <string>

#include "../duel.hpp"
#include "plain.hpp"
#include "scenes.hpp"

namespace {

using namespace vigil;
using namespace vigil::geo;
using scenes::centre;
using scenes::Layout;

struct Fix {
    timestamp time;
    int object;
    position where;
};

constexpr auto fix = event<Fix, "fix">;
constexpr auto object = field<&Fix::object>;
constexpr auto where = field<&Fix::where>;

constexpr int objects = 1000;

// The rivals take the earth for a sphere, so their totals are only near the true ones.
struct About {
    double total = 0;

    bool operator==(About other) const { return std::abs(total - other.total) < 0.01 * total; }
};

void feed(auto& detector, std::span<const position> positions) {
    int sent = 0;
    for (const position next : positions) {
        detector.push(Fix{timestamp{std::chrono::milliseconds{sent}}, sent % objects, next});
        ++sent;
    }
}

// Adds up an expression over the fixes that fit a step.
About total_of(const auto& step, const auto& value, std::span<const position> positions) {
    About sum;
    engine detector{rule("total", step).global().then([&](const auto& m) { sum.total += m[value]; })};
    feed(detector, positions);
    return sum;
}

About count_where(const auto& condition, std::span<const position> positions) {
    return total_of(fix.where(condition), vigil::detail::constant{1.0}, positions);
}

About total_by_hand(const auto& value, std::span<const position> positions) {
    About sum;
    for (const position next : positions) sum.total += value(next);
    return sum;
}

void race_condition(std::string_view name, const path& positions, const auto& by_hand, const auto& condition) {
    duel::race(
        name, positions.size(), [&] { return total_by_hand(by_hand, positions); },
        [&] { return count_where(condition, positions); });
}

void race_value(std::string_view name, const path& positions, const auto& by_hand, const auto& value) {
    duel::race(
        name, positions.size(), [&] { return total_by_hand(by_hand, positions); },
        [&] { return total_of(fix, value, positions); });
}

void race_shapes() {
    scenes::Maker make;
    const auto around = [&](const path& middles, double metres) {
        path positions(100'000);
        for (position& each : positions) {
            each = make.near(middles[static_cast<std::size_t>(make.between(0, 1e9)) % middles.size()], metres);
        }
        return positions;
    };
    const path town = around({centre}, 1000);
    const auto from_centre = [](position at) { return plain::haversine(at, centre); };

    duel::heading("one zone or position");
    race_condition(
        "inside a circle", town, [&](position at) { return from_centre(at) <= 700; },
        inside(fix[where], circle("", centre, 700)));
    for (const int corners : {4, 12, 100, 1000}) {
        const path ring = make.ring(centre, 1000, corners);
        const path hole = make.ring(centre, 200, 4);
        const auto by_hand = [&](position at) { return plain::encloses(ring, at) && !plain::encloses(hole, at); };
        race_condition(fmt::format("inside a polygon of {} corners and a hole", corners),
                       corners < 1000 ? town : path{town.begin(), town.begin() + 20'000}, by_hand,
                       inside(fix[where], polygon("", ring, {hole})));
    }
    for (const int legs : {5, 40, 400}) {
        const path route = make.route(legs);
        const zone along = corridor("", route, 50);
        const path nearby = around(route, 150);
        race_condition(
            fmt::format("inside a corridor of {} legs", legs), nearby,
            [&](position at) { return plain::distance_to(route, at, 50) <= 50; }, inside(fix[where], along));
        race_value(
            fmt::format("distance to a corridor of {} legs", legs), nearby,
            [&](position at) { return std::max(0.0, plain::distance_to(route, at) - 50); },
            distance(fix[where], along));
    }
    race_condition(
        "distance > 500 m", town, [&](position at) { return from_centre(at) > 500; },
        distance(fix[where], centre) > 500);
    const path continent = around({centre}, 2'000'000);
    race_condition(
        "distance > 1,000 km", continent, [&](position at) { return from_centre(at) > 1e6; },
        distance(fix[where], centre) > 1'000'000);
    const auto exactly = [](position at) { return plain::vincenty(at, centre); };
    const path region = around({centre}, 200'000);
    race_value("distance in a town, against the haversine", town, from_centre, distance(fix[where], centre));
    race_value("distance in a region, against the haversine", region, from_centre, distance(fix[where], centre));
    race_value("distance in a region, against Vincenty", region, exactly, distance(fix[where], centre));
    race_value("distance in a continent, against Vincenty", continent, exactly, distance(fix[where], centre));
}

void race_loading() {
    const std::vector<path> rings = scenes::Maker{}.zones(Layout::even, 10'000);
    std::string text = R"({"type": "FeatureCollection", "features": [)";
    for (const path& ring : rings) {
        text += R"({"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[)";
        for (const position corner : ring) text += fmt::format("[{:.7f}, {:.7f}],", corner.longitude, corner.latitude);
        text.back() = ']';
        text += "]}},";
    }
    text.back() = ']';
    text += '}';
    duel::race(
        "read, check and index a GeoJSON octagon", rings.size(), [&] { return plain::load_geojson(text); },
        [&] { return read_geojson(record::source::text(text)).size(); });
}

struct World {
    std::vector<path> rings;
    plain::Tree tree{rings};
    zone_map zones = [this] {
        std::vector<zone> made;
        made.reserve(rings.size());
        for (const path& ring : rings) made.push_back(polygon("", ring));
        return made;
    }();
};

std::size_t sum_of_ids(auto& index, std::span<const position> positions) {
    std::size_t sum = 0;
    std::vector<std::uint32_t> ids;
    for (const position next : positions) {
        index.ids_at(next, ids);
        for (const std::uint32_t id : ids) sum += id + 1;
    }
    return sum;
}

About crossings_in(const World& world, std::span<const position> positions) {
    About count;
    engine detector{
        crossings("crossings", fix, where, world.zones).margin(20).per(object),
        rule("count", any_of(event<entered<Fix>, "in">, event<left<Fix>, "out">)).global().then([&](const auto&) {
            ++count.total;
        })};
    feed(detector, positions);
    return count;
}

About crossings_by_hand(World& world, std::span<const position> positions) {
    plain::Crossings tracker{world.tree, world.rings, 20};
    int sent = 0;
    return total_by_hand([&](position at) { return static_cast<double>(tracker.move(sent++ % objects, at)); },
                         positions);
}

// Races at both sizes. Then it times Vigil alone on more positions, so that the rival has not just emptied the cache.
void race_sizes(std::string_view name, World& few, World& many, const auto& make_positions, const auto& by_hand,
                const auto& by_vigil) {
    constexpr std::size_t raced = 50'000;
    constexpr std::size_t timed = 600'000;
    std::vector<double> nanoseconds;
    for (World* const world : {&few, &many}) {
        const path positions = make_positions(world->rings, timed);
        const auto some = std::span{positions}.first(raced);
        duel::race(
            fmt::format("{}, {} zones", name, world->rings.size()), raced, [&] { return by_hand(*world, some); },
            [&] { return by_vigil(*world, some); });
        duel::stopwatch watch{timed};
        for (int pass = 0; pass < 3; ++pass) watch.time([&] { return by_vigil(*world, positions); });
        nanoseconds.push_back(watch.nanoseconds());
    }
    fmt::print("  alone: {:.1f} ns among few and {:.1f} among many, which is {:.2f} times as long\n", nanoseconds[0],
               nanoseconds[1], nanoseconds[1] / nanoseconds[0]);
}

void race_index(std::string_view name, Layout layout, int corners = 8) {
    scenes::Maker make;
    World few{make.zones(layout, 100, corners)};
    World many{make.zones(layout, 100'000, corners)};
    const auto in_tree = [](World& world, std::span<const position> all) { return sum_of_ids(world.tree, all); };
    const auto in_map = [](World& world, std::span<const position> all) { return sum_of_ids(world.zones, all); };

    fmt::print("\n");
    duel::heading(name);
    race_sizes("scattered", few, many, std::bind_front(&scenes::Maker::scattered, &make), in_tree, in_map);
    race_sizes("all hits", few, many, std::bind_front(&scenes::Maker::hits, &make), in_tree, in_map);
    race_sizes(
        "crossings", few, many,
        [&](const std::vector<path>& rings, std::size_t count) { return make.tracks(rings, objects, count); },
        crossings_by_hand, crossings_in);
}

}  // namespace

int main() {
    race_shapes();
    race_loading();
    race_index("octagons of one size", Layout::even);
    race_index("octagons of mixed sizes", Layout::mixed);
    race_index("octagons in clusters", Layout::clustered);
    race_index("zones of one size and 32 corners", Layout::even, 32);
}
