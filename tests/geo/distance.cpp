#include <limits>

#include "support.hpp"

namespace {

bool lie_apart(position from, position to, double metres) {
    return std::abs(distance(from, to) - metres) < (metres < 350'000 ? 1e-3 : 1e-8 * metres);
}

}  // namespace

TEST_CASE("distances agree with those that GeographicLib publishes") {
    CHECK(lie_apart({35.60777, -139.44815}, {-11.17491, -69.95921}, 8'935'244.560482));
    CHECK(lie_apart({-17.42761, 173.34268}, {-15.84784, 5.93557}, 16'076'603.163118));
    CHECK(lie_apart({-41.32, 174.81}, {40.96, -5.50}, 19'959'679.267354));

    // Between antipodes on the equator, the shortest way is over a pole.
    CHECK(lie_apart({90, 0}, {-90, 77}, 20'003'931.458625));
    CHECK(lie_apart({0, 0}, {0, 180}, 20'003'931.458625));
    CHECK(lie_apart({0, 179.5}, {0, -179.5}, 6'378'137 * radians));
    CHECK(distance({12, 180}, {12, -180}) == 0);
    CHECK(distance({90, 10}, {90, -120}) < 1e-6);
}

TEST_CASE("a distance agrees with Karney's, and a rough one is on the same side of any limit") {
    Dice dice;
    for (int round = 0; round < 6000; ++round) {
        const position from = dice.anywhere();
        const double metres = round % 20 == 0 ? 20'004'000 - dice.of_any_size(1, 3e6) : dice.of_any_size(0.1, 2e7);
        const position to = dice.near(from, metres);
        const double measured = distance(from, to);
        REQUIRE_MESSAGE(lie_apart(from, to, karney(from, to)), fmt::format("{} to {}", from, to));

        const double limit = measured * (1 + dice.between(-1, 1) * dice.of_any_size(1e-9, 1));
        const double rough = vigil::geo::detail::rough_distance(from, to, limit);
        REQUIRE_MESSAGE((rough <=> limit) == (measured <=> limit), fmt::format("{} to {}", from, to));
    }
}

TEST_CASE("a shortest path stays within a centimetre of the geodesic") {
    Dice dice;
    for (int round = 0; round < 40; ++round) {
        const position from = dice.anywhere();
        const position to = dice.near(from, dice.of_any_size(10, 2e5));
        const zone route = corridor("route", {from, to}, 0);
        const vigil::geo::detail::geodesic line{from, to};
        for (int i = 0; i < 10; ++i) REQUIRE(distance(line.at(dice.between(0, line.length)), route) < 0.013);
    }
    CHECK(shortest_path({{0, 10}, {0, 20}, {50, 20}}).size() == 3);
}

TEST_CASE("an impossible coordinate is refused by name") {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    CHECK(refusal([] { return distance({91, 181}, {0, 0}); }) == "latitude 91 is not between -90 and 90");
    CHECK(refusal([] { return distance({0, 0}, {0, -180.5}); }) == "longitude -180.5 is not between -180 and 180");
    CHECK(refusal([] { return distance({0, 0}, {nan, 0}); }) == "latitude nan is not between -90 and 90");
    CHECK(refusal([] { return distance({139.7, 35.7}, {0, 0}); }) ==
          "latitude 139.7 is not between -90 and 90; are latitude and longitude swapped?");
    CHECK(fmt::format("{:.2f}", position{51.5, -0.126}) == "(51.50, -0.13)");
}
