#include <limits>
#include <vector>

#include "support.hpp"

namespace {

bool encloses(const path& ring, position where) {
    bool odd = false;
    position from = ring.back();
    for (const position to : ring) {
        if ((from.latitude > where.latitude) != (to.latitude > where.latitude)) {
            const double share = (where.latitude - from.latitude) / (to.latitude - from.latitude);
            odd ^= where.longitude < part_way(from, to, share).longitude;
        }
        from = to;
    }
    return odd;
}

// Samples each edge, and closes in on the best sample.
double distance_by_trial(position from, const path& chain) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const auto at = [&](double share) { return distance(from, wrapped(part_way(chain[i - 1], chain[i], share))); };
        double best = 0;
        for (int sample = 1; sample <= 4; ++sample) best = at(sample / 4.0) < at(best) ? sample / 4.0 : best;
        double metres = at(best);
        for (int halvings = 3; halvings < 30; ++halvings) {
            for (const double side : {-1.0, 1.0}) {
                const double tried = std::clamp(best + std::ldexp(side, -halvings), 0.0, 1.0);
                if (const double found = at(tried); found < metres) std::tie(best, metres) = std::pair{tried, found};
            }
        }
        least = std::min(least, metres);
    }
    return least;
}

// As the manual states it.
double allowed_error(double metres) { return metres <= 1e5 ? 0.02 : metres <= 1e6 ? 2e-5 * metres : 0.01 * metres; }

void check_rough_distance(Dice& dice, position from, const zone& place) {
    const double measured = distance(from, place);
    const double limit = measured * (1 + dice.between(-1, 1) * dice.of_any_size(1e-7, 1));
    REQUIRE((vigil::geo::detail::rough_distance(from, place, limit) <=> limit) == (measured <=> limit));
}

}  // namespace

TEST_CASE("a circle holds what is within its radius, anywhere on earth") {
    Dice dice;
    for (int round = 0; round < 400; ++round) {
        const position centre = dice.anywhere();
        const double radius = dice.of_any_size(1, 1.5e7);
        const zone place = circle("circle", centre, radius);
        for (int i = 0; i < 10; ++i) {
            const double beyond = (i % 2 == 0 ? 0.3 : -1) * dice.of_any_size(0.01 + 1e-7 * radius, radius);
            const position where = dice.near(centre, radius + beyond);
            INFO(fmt::format("{} from {} by {}", where, centre, radius));
            REQUIRE(place.contains(where) == (beyond < 0));
            REQUIRE(std::abs(distance(where, place) - std::max(0.0, beyond)) < 2e-3 + 2e-8 * radius);
            check_rough_distance(dice, where, place);
        }
    }
}

TEST_CASE("polygons with holes agree with a count of crossings and a search along the edges") {
    Dice dice;
    for (int round = 0; round < 150; ++round) {
        const position centre = dice.anywhere();
        const double size = std::min(dice.of_any_size(1e-4, 40), 90 - std::abs(centre.latitude));
        const int corners = round % 10 == 0 ? 200 : 6 + round % 9;
        path boundary = dice.star(centre, size / 2, size, corners);
        path hole = dice.star(centre, size / 10, size / 4, 5);
        if (round % 2 == 0) std::ranges::reverse(boundary);
        if (round % 3 == 0) std::ranges::reverse(hole);
        const zone place = polygon("star", wrapped(boundary), {wrapped(hole)});
        boundary.push_back(position{boundary.front()});
        hole.push_back(position{hole.front()});

        for (std::size_t i = 0; i < 100; ++i) {
            const path& ring = i % 3 == 0 ? hole : boundary;
            const std::size_t corner = i % (ring.size() - 1);
            const double off = size * dice.of_any_size(1e-6, 1);
            position where = part_way(ring[corner], ring[corner + 1], i % 5 == 0 ? 0 : dice.between(0, 1));
            where = {std::clamp(where.latitude + dice.between(-off, off), -90.0, 90.0),
                     where.longitude + (i % 10 == 0 ? 0 : dice.between(-off, off))};
            const bool expected = encloses(boundary, where) && !encloses(hole, where);
            INFO(fmt::format("{} in round {}", where, round));
            if (i % 10 != 0 || std::abs(where.longitude) < 180) REQUIRE(place.contains(wrapped(where)) == expected);
            if (i >= 2 || corners > 100) continue;

            const position from = dice.near(wrapped(where), dice.of_any_size(1, 2e7));
            const double to_rings = std::min(distance_by_trial(from, boundary), distance_by_trial(from, hole));
            REQUIRE(std::abs(distance(from, place) - (place.contains(from) ? 0 : to_rings)) < allowed_error(to_rings));
            check_rough_distance(dice, from, place);
        }
    }
}

TEST_CASE("a corridor holds what is within its radius of the route") {
    Dice dice;
    for (int round = 0; round < 100; ++round) {
        const double leg = dice.of_any_size(5, 3000);
        path waypoints{dice.anywhere()};
        while (std::ssize(waypoints) < (round % 10 == 0 ? 150 : 6))
            waypoints.push_back(dice.near(waypoints.back(), leg));
        const double radius = leg * dice.of_any_size(0.01, 3);
        const zone route = corridor("route", waypoints, 0);
        const zone place = corridor("corridor", waypoints, radius);
        for (std::size_t i = 0; i < 30; ++i) {
            const position where = dice.near(waypoints[i % waypoints.size()], radius * dice.between(0.9, 1.5));
            const double to_route = distance(where, route);
            INFO(fmt::format("{} in round {}", where, round));
            REQUIRE(place.contains(where) == (to_route <= radius));
            REQUIRE(distance(where, place) == std::max(0.0, to_route - radius));
            check_rough_distance(dice, where, place);
            if (i != 0 || route.routes().front().size() > 50) continue;

            double by_trial = std::numeric_limits<double>::infinity();
            for (const path& chain : route.routes()) by_trial = std::min(by_trial, distance_by_trial(where, chain));
            REQUIRE(std::abs(to_route - by_trial) < allowed_error(by_trial));
        }
    }
}

TEST_CASE("the boundary is inside, and neighbours leave no gap") {
    const zone tile = polygon("tile", {{0, 0}, {0, 4}, {4, 4}, {4, 0}}, {{{1, 1}, {1, 2}, {2, 2}}});
    for (const position where : path{{0, 0}, {4, 4}, {0, 2}, {4, 2}, {2, 0}, {2, 4}, {1.5, 1.5}, {1, 2}}) {
        CHECK(tile.contains(where));
    }
    CHECK_FALSE(tile.contains({1.2, 1.8}));
    CHECK_FALSE(tile.contains({std::nextafter(4.0, 5.0), 2}));
    CHECK(circle("dot", {1, 2}, 0).contains({1, 2}));

    const position from{40.1, -73.9};
    const position to{40.7, -73.3};
    const zone upper = polygon("upper", {from, to, {41, -74}});
    const zone lower = polygon("lower", {from, to, {40, -73}});
    for (int i = 1; i < 1000; ++i) {
        const position where = part_way(from, to, i / 1000.0);
        REQUIRE((upper.contains(where) || lower.contains(where)));
    }
}

TEST_CASE("the date line is no edge") {
    const path plain{{-10, 170}, {-10, -170}, {10, -170}, {10, 170}};
    const path with_joints{{-10, 170}, {-10, 180}, {-10, -180}, {-10, -170},
                           {10, -170}, {10, -180}, {10, 180},   {10, 170}};
    for (const path& ring : {plain, with_joints}) {
        const zone pacific = polygon("pacific", ring, {{{1, -175}, {2, -175}, {2, 179}}});
        for (const double longitude : {170.0, 179.9, 180.0, -180.0, -171.0}) CHECK(pacific.contains({0, longitude}));
        CHECK_FALSE(pacific.contains({0, 0}));
        CHECK_FALSE(pacific.contains({1.95, 180}));
        CHECK_FALSE(pacific.contains({11, 180}));
    }

    const zone western = polygon("western", {{0, 170}, {0, 180}, {10, 180}, {10, 170}});
    CHECK(western.contains({5, -180}));
    CHECK_FALSE(western.contains({5, -179.999}));
    CHECK(std::abs(distance({5, -179.999}, western) - distance({5, -179.999}, {5, 180})) < 1e-3);

    CHECK_FALSE(corridor("nowhere", {{0, -180}, {0, 180}}, 1).contains({0, 0}));

    const zone tropics = polygon("tropics", {{-23, -180}, {-23, 180}, {23, 180}, {23, -180}});
    CHECK(tropics.contains({0, 12}));
    CHECK_FALSE(tropics.contains({24, 12}));
}

TEST_CASE("a ring around a pole holds the pole") {
    for (const double side : {1.0, -1.0}) {
        const auto parallel = [&](double latitude) {
            return path{{side * latitude, 10}, {side * latitude, 130}, {side * latitude, -110}};
        };
        path ring = parallel(80);
        for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(ring)) {
            const zone cap = polygon("cap", ring);
            CHECK(cap.contains({side * 90, 33}));
            CHECK(cap.contains({side * 80.1, 180}));
            CHECK_FALSE(cap.contains({side * 79.9, 70}));
            CHECK_FALSE(cap.contains({side * -85, 70}));
            CHECK(std::abs(distance({side * 79, 70}, cap) - distance({79, 0}, {80, 0})) < 0.02);

            const zone belt = polygon("belt", ring, {parallel(89)});
            CHECK(belt.contains({side * 85, -179}));
            CHECK_FALSE(belt.contains({side * 90, 0}));
            CHECK(std::abs(distance({side * 90, 0}, belt) - distance({90, 0}, {89, 0})) < 0.02);
        }
        const zone sector = polygon("sector", {{side * 80, 0}, {side * 80, 20}, {side * 90, 20}, {side * 90, 0}});
        CHECK(sector.contains({side * 90, -100}));
        CHECK_FALSE(sector.contains({side * 89.999, -100}));

        const zone flight = corridor("flight", {{side * 89, 0}, {side * 89, 180}}, 100);
        CHECK(flight.contains({side * 90, 0}));
        CHECK_FALSE(flight.contains({side * 89, 90}));
    }
}

TEST_CASE("a broken zone is refused with its name, the cause and the place") {
    const path square{{0, 0}, {0, 9}, {9, 9}, {9, 0}};
    const auto broken = [](const path& ring, const std::vector<path>& holes = {}) {
        return refusal([&] { return polygon("a", ring, holes); });
    };
    CHECK(broken({{0, 0}, {2, 4}, {0, 4}, {2, 0}}) == R"(zone "a": edges cross or touch at latitude 1, longitude 2)");
    CHECK(broken({{0, 179}, {2, -177}, {0, -177}, {2, 179}}) ==
          R"(zone "a": edges cross or touch at latitude 1, longitude -179)");
    const path pentagram{{0, 10}, {6, -8}, {-9, 3}, {9, 3}, {-6, -8}};
    CHECK(broken(pentagram).starts_with(R"(zone "a": edges cross or touch at)"));
    CHECK(broken({{0, 0}, {1, 1}}) == R"(zone "a": boundary: a ring needs three different positions)");
    CHECK(broken({{0, 0}, {0, 0}, {0, 0}, {0, 0}}) == R"(zone "a": a ring needs three different positions)");
    CHECK(broken({{0, 0}, {1, 1}, {2, 2}}) ==
          R"(zone "a": a ring turns straight back on itself at latitude 2, longitude 2)");
    CHECK(broken(square, {{{10, 1}, {10, 2}, {11, 2}}}) == R"(zone "a": a hole lies outside the boundary)");
    CHECK(broken(square, {{{1, 1}, {1, 8}, {8, 8}}, {{2, 5}, {2, 6}, {3, 6}}}) ==
          R"(zone "a": a hole lies inside another)");
    CHECK(broken(square, {{{1, 1}, {1, 12}, {8, 8}}}).starts_with(R"(zone "a": edges cross or touch at)"));
    CHECK(broken(square, {{{1, 1}, {1, 200}, {2, 2}}}) ==
          R"(zone "a": hole 1: position 2: longitude 200 is not between -180 and 180)");

    CHECK(refusal([] { return circle("b", {0, 0}, -1); }) ==
          R"(zone "b": the radius is -1, and must be zero or more metres)");
    CHECK(refusal([] { return corridor("c", {}, 1); }) == R"(zone "c": a route needs a position)");
    CHECK(refusal([&] { return polygon("d", square).contains({0, 181}); }) ==
          "longitude 181 is not between -180 and 180");
}
