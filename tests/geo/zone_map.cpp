#include <vigil/geo/zone_map.hpp>

#include <cstdint>
#include <vector>

#include "support.hpp"

namespace {

zone any_shape(Dice& dice, position centre, double metres) {
    const double choice = dice.between(0, 3);
    if (choice < 1) return circle("", centre, metres);
    if (choice < 2 && metres < 5000) return corridor("", {centre, dice.near(centre, metres)}, metres / 5);
    const double size = std::min(metres / 111'000, 90 - std::abs(centre.latitude));
    return polygon("", wrapped(dice.star(centre, size / 2, size, 7)));
}

// Returns how many zones were found.
std::size_t compare_with_loop(const zone_map& zones, const path& positions) {
    std::size_t found = 0;
    for (const position where : positions) {
        std::vector<std::uint32_t> expected;
        std::uint32_t id = 0;
        for (const zone& each : zones) {
            if (each.contains(where)) expected.push_back(id);
            ++id;
        }
        REQUIRE_MESSAGE(zones.ids_at(where) == expected, fmt::format("{}", where));
        REQUIRE(zones.contains(where) == !expected.empty());
        found += expected.size();
    }
    return found;
}

}  // namespace

TEST_CASE("a map finds what a loop over its zones does") {
    Dice dice;
    std::vector<zone> zones;
    path positions;
    const auto add = [&](position centre, double metres) {
        zones.push_back(any_shape(dice, centre, metres));
        positions.push_back(dice.near(centre, metres * dice.between(0, 1.2)));
    };
    SUBCASE("of every size, all over the earth") {
        for (int i = 0; i < 400; ++i) add(dice.anywhere(), dice.of_any_size(1, 3e6));
        for (int latitude = -90; latitude <= 90; latitude += 5) {
            for (const double longitude : {-180.0, 0.0, 180.0}) positions.push_back({1.0 * latitude, longitude});
        }
    }
    SUBCASE("in clusters within clusters") {
        for (const position centre : path{{52, 13}, {-17, 180}}) {
            for (int i = 0; i < 300; ++i) {
                const double spread = dice.of_any_size(10, 1e6);
                add(dice.near(centre, spread), spread / 20);
            }
        }
    }
    SUBCASE("on top of each other") {
        add({1, 1}, 100);
        zones.resize(100, zone{zones.front()});
        add({50, 50}, 100);
        positions.resize(3, {1, 1});
    }
    SUBCASE("in thin strips that cross") {
        for (int i = 0; i < 150; ++i) {
            const double at = i / 150.0;
            zones.push_back(polygon("", {{at, 0}, {at, 1}, {at + 0.004, 1}, {at + 0.004, 0}}));
            zones.push_back(polygon("", {{0, at}, {1, at}, {1, at + 0.004}, {0, at + 0.004}}));
            positions.push_back({at, dice.between(0, 1)});
        }
    }
    CHECK(compare_with_loop(zones, positions) > positions.size() / 4);
}

TEST_CASE("a map's zones are found by id and by name") {
    const zone_map zones{circle("a", {0, 0}, 1), circle("b", {1, 1}, 1), circle("a", {2, 2}, 1)};
    CHECK(zones.id_of("b") == 1);
    CHECK(zones["b"].contains({1, 1}));
    CHECK(zones[0].contains({0, 0}));
    CHECK(zones.find("c") == nullptr);
    CHECK(refusal([&] { return zones["c"]; }) == R"(no zone is named "c")");
    CHECK(refusal([&] { return zones["a"]; }) == R"(several zones are named "a": use an id)");
    CHECK(refusal([&] { return zones[3]; }) == "no zone has the id 3: the map has 3 zones");
    CHECK(refusal([&] { return zones.contains({91, 181}); }) == "latitude 91 is not between -90 and 90");
    CHECK_FALSE(zone_map{}.contains({0, 0}));
}
