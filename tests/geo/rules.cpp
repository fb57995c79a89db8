#include <vigil/geo.hpp>
#include <vigil/levels.hpp>
#include <vigil/scenario.hpp>

#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "allocations.hpp"
#include "snapshots.hpp"
#include "support.hpp"

namespace {

using namespace std::chrono_literals;
using vigil::event;
using vigil::field;
using vigil::rule;
using vigil::timestamp;

struct Fix {
    timestamp time;
    int ship;
    std::optional<double> lat;
    double lon;
};
BOOST_DESCRIBE_STRUCT(Fix, (), (ship))

constexpr auto fix = event<Fix, "fix">;
constexpr auto start = event<Fix, "start">;
constexpr auto in = event<entered<Fix>, "in">;
constexpr auto out = event<left<Fix>, "out">;
constexpr auto ship = field<&Fix::ship>;
constexpr auto where = field<coordinates<&Fix::lat, &Fix::lon>>;

constexpr position quay{50, 0};

// A ship's position, this many metres north of the quay.
Fix north(int seconds, int id, double metres) {
    return {timestamp{seconds * 1s}, id, travel(quay, 0, metres).latitude, 0};
}

zone_map port() { return {circle("basin", quay, 100), circle("roads", quay, 1000)}; }

auto value_for(const auto& expression, const Fix& given) {
    return expression.eval(vigil::detail::reading_only<decltype(fix)::name>(given, given.time));
}

using lines = std::vector<std::string>;

struct Fence {
    std::string inner_name;
    int ship = 1;
    bool drops_silent = false;
};

struct Watch {
    lines log;
    vigil::durable::any_engine<Fix, entered<Fix>, left<Fix>, vigil::instance_command<Fence>> detector;

    explicit Watch(double margin, std::optional<std::chrono::seconds> silence = {}) {
        const auto part = crossings("port", fix.where(fix[ship] >= 0), where, port()).margin(margin).per(ship);
        detector.add(silence ? part.leave_after(*silence) : part);
        detector.add(rule("log", vigil::any_of(in, out)).per(ship, zone_id).then([this](const auto& m) {
            log.push_back(fmt::format("{}s {} {} {}", m.time().time_since_epoch() / 1s, std::get<0>(m.key()),
                                      m[in] != nullptr ? "in" : "out", std::get<1>(m.key())));
        }));
    }
};

}  // namespace

TEST_CASE("conditions on places have values, and are unknown without a position or a zone") {
    const zone_map zones = port();
    const Fix moored = north(0, 1, 150);
    CHECK(value_for(inside(fix[where], zones["basin"]), moored) == false);
    CHECK(value_for(outside(fix[where], zones["basin"]), moored) == true);
    CHECK(value_for(inside(fix[where], zones), moored) == true);
    CHECK(value_for(inside(fix[where], zones[fix[ship]]), moored) == true);
    CHECK(*value_for(distance(fix[where], quay), moored) == doctest::Approx(150));
    CHECK(*value_for(distance(fix[where], zones["basin"]), moored) == doctest::Approx(50));

    const auto gap = distance(fix[where], zones["basin"]);
    CHECK(value_for(gap > 49 && gap >= 0 && gap < 50.5 && gap <= 1e9 && 51 > gap, moored) == true);
    CHECK(value_for(gap > 51 || gap <= 0 || gap < 49, moored) == false);
    CHECK(value_for(gap <= 0 && gap > -1, north(0, 1, 99)) == true);

    constexpr auto name = field<[](const Fix& given) { return given.ship == 1 ? "basin" : "dock"; }>;
    CHECK(value_for(inside(fix[where], zones[fix[name]]), moored) == false);
    CHECK_FALSE(value_for(inside(fix[where], zones[fix[name]]), north(0, 2, 0)).has_value());
    constexpr auto own_zone = field<[](const Fix& given) { return circle("own", quay, 100.0 * given.ship); }>;
    CHECK(value_for(inside(fix[where], fix[own_zone]) && distance(fix[where], fix[own_zone]) < 1, north(0, 2, 150)) ==
          true);

    CHECK_FALSE(value_for(outside(fix[where], zones[fix[ship]]), north(0, 2, 150)).has_value());
    CHECK_FALSE(value_for(gap > 1, Fix{{}, 1, std::nullopt, 0}).has_value());
    CHECK(refusal([] { return distance(fix[where], position{0, 200}); }) ==
          "longitude 200 is not between -180 and 180");
}

TEST_CASE("conditions on places print, and are screened") {
    const zone_map zones = port();
    const auto step = fix.where(outside(fix[where], zones["basin"]) && !(distance(fix[where], quay) > 500) &&
                                inside(fix[where], zones[fix[ship]]));
    CHECK(step.describe() ==
          R"(fix.where(outside(fix[lat, lon], "basin") && !(distance(fix[lat, lon], (50, 0)) > 500) && )"
          "inside(fix[lat, lon], zones[fix[ship]]))");
    static_assert(decltype(step.condition)::needs<decltype(fix)::name>.event_only());
    CHECK(vigil::detail::printed(entered<Fix>{north(0, 7, 0), {3}}) == "{ship=7, zone=3}");
    CHECK(vigil::record::detail::name_of<entered<Fix>>() == "Fix_entered");
    CHECK(vigil::record::detail::name_of<left<Fix>>() == "Fix_left");
}

TEST_CASE("a rule measures from a position that it has bound, and an impossible one is its error") {
    std::vector<long> drifts;
    constexpr auto drift = distance(fix[where], start[where]);
    vigil::engine detector{rule("drift", vigil::sequence(start, fix.where(drift > 500)))
                               .per(ship)
                               .one_at_a_time()
                               .then([&](const auto& m) { drifts.push_back(std::lround(m[drift])); })};
    detector.push(std::vector{north(0, 1, 100), north(1, 2, 900), north(2, 1, 599)});
    CHECK(refusal([&] {
              detector.push(Fix{timestamp{3s}, 1, 91, 181});
          }).ends_with("latitude 91 is not between -90 and 90"));
    detector.push(north(4, 1, 601));
    CHECK(drifts == std::vector<long>{501});
}

TEST_CASE("crossings come once for each object and zone") {
    Watch watch{0};
    watch.detector.push(std::vector{north(1, 1, 2000), north(2, 1, 500), north(3, 2, 50), north(4, 1, 600),
                                    north(5, -1, 50), north(6, 1, 99), north(7, 1, 101), north(8, 2, 5000)});
    CHECK(watch.log ==
          lines{"2s 1 in 1", "3s 2 in 0", "3s 2 in 1", "6s 1 in 0", "7s 1 out 0", "8s 2 out 0", "8s 2 out 1"});
    CHECK(watch.detector.live_keys() == 1);

    watch.log.clear();
    watch.detector.push(Fix{timestamp{9s}, 1, std::nullopt, 0});
    CHECK(refusal([&] { watch.detector.push(Fix{timestamp{9s}, 1, 91, 181}); }).starts_with(R"(rule "port": )"));
    watch.detector.push(north(10, 1, 1001));
    CHECK(watch.log == lines{"10s 1 out 1"});
    CHECK(watch.detector.live_keys() == 0);
}

TEST_CASE("once warm, crossings do not allocate") {
    Watch watch{20, 60s};
    watch.detector.remove("log");
    int second = 0;
    const auto lap = [&] {
        for (const double metres : {2000, 500, 50, 110, 500, 1010, 2000, 50}) {
            for (int id = 0; id < 50; ++id) watch.detector.push(north(second, id, metres));
            ++second;
        }
        watch.detector.advance_to(timestamp{(second += 100) * 1s});
    };
    lap();
    const std::size_t bytes = watch.detector.statistics().at(0).bytes;
    const std::size_t before = allocations_so_far();
    lap();
    CHECK(allocations_so_far() == before);
    CHECK(before != 0);
    CHECK(watch.detector.statistics().at(0).bytes == bytes);
}

TEST_CASE("a margin absorbs jitter at the edge") {
    Watch watch{20};
    int second = 0;
    for (const double metres : {1010, 995, 1005, 990, 1019, 1021, 1005, 999})
        watch.detector.push(north(++second, 1, metres));
    CHECK(watch.log == lines{"2s 1 in 1", "6s 1 out 1", "8s 1 in 1"});
    CHECK(refusal([] { return Watch{-1}.log; }) == R"(rule "port": margin needs zero or more metres)");
}

TEST_CASE("a silent object leaves its zones, if that is asked for") {
    Watch watch{0, 60s};
    watch.detector.push(
        std::vector{north(0, 1, 500), north(10, 2, 500), north(20, 3, 500), north(30, 3, 5000), north(59, 1, 500)});
    watch.log.clear();
    CHECK(watch.detector.next_deadline() == timestamp{70s});
    watch.detector.push(north(119, 1, 500));
    watch.detector.advance_to(timestamp{1h});
    CHECK(watch.log == lines{"70s 2 out 1", "119s 1 out 1", "119s 1 in 1", "179s 1 out 1"});
    CHECK(watch.detector.live_keys() == 0);
}

TEST_CASE("in a scenario, crossings leave their stack if exposed, and an edit keeps the zones that are unchanged") {
    const auto fence =
        vigil::scenario<Fence>("fence", [](const Fence& given) {
            const zone_map zones{circle(given.inner_name, quay, 100), circle("roads", quay, 1000)};
            const auto part = crossings("port", fix, where, zones).per(ship).exposed();
            return vigil::stack("levels", vigil::level(given.drops_silent ? part.leave_after(60s) : part),
                                vigil::level(rule("idle", fix).global()));
        }).route(fix[ship], vigil::param<&Fence::ship>);
    Watch watch{0};
    watch.detector.remove("port");
    watch.detector.add(fence);
    watch.detector[fence].create("one", {"basin"});
    watch.detector.push(north(1, 1, 50));
    vigil::durable::restore(watch.detector, vigil::durable::save(watch.detector));
    watch.detector[fence].edit("one", {"dock"});
    watch.detector.push(std::vector{north(2, 1, 50), north(3, 1, 500)});
    CHECK(watch.log == lines{"1s 1 in 0", "1s 1 in 1", "2s 1 in 0", "3s 1 out 0"});

    watch.log.clear();
    watch.detector.advance_to(timestamp{10s});
    watch.detector[fence].edit("one", {"dock", 1, true});
    watch.detector.advance_to(timestamp{1h});
    CHECK(watch.log == lines{"70s 1 out 1"});
}

TEST_CASE("crossings that are saved and restored after every position are those of an unbroken run") {
    for (const auto silence : {std::optional<std::chrono::seconds>{}, std::optional{5s}}) {
        Watch unbroken{20, silence};
        Watch used{20, silence};
        auto fresh = std::make_unique<Watch>(20, silence);
        std::mt19937 dice{5};
        for (int turn = 0; turn < 100; ++turn) {
            const double metres = std::array{50, 110, 500, 1010, 2000}.at(dice() % 5);
            const Fix next = north(turn / 2, static_cast<int>(dice() % 6), metres);
            for (Watch* each : {&unbroken, &used, fresh.get()}) each->detector.push(next);
            REQUIRE(std::exchange(used.log, {}) == unbroken.log);
            REQUIRE(fresh->log == std::exchange(unbroken.log, {}));
            const vigil::durable::snapshot saved = vigil::durable::save(fresh->detector);
            vigil::durable::restore((fresh = std::make_unique<Watch>(20, silence))->detector, saved);
            vigil::durable::restore(used.detector, saved);
        }
        CHECK(fresh->detector.live_keys() == unbroken.detector.live_keys());
    }
}

TEST_CASE("a restore keeps the zones that are unchanged and tells of the others, and a refused one keeps all") {
    Watch watch{0};
    watch.detector.push(north(1, 1, 50));
    Watch other{0, 60s};
    other.detector.push(north(9, 2, 500));
    snapshots::restore_in_vain(watch.detector, other.detector);
    watch.detector.push(north(2, 1, 50));
    CHECK(watch.log == lines{"1s 1 in 0", "1s 1 in 1"});

    const zone_map redrawn{circle("dock", quay, 100), circle("roads", quay, 1000)};
    other.detector.replace(crossings("port", fix.where(fix[ship] >= 0), where, redrawn).per(ship).leave_after(60s));
    other.log.clear();
    vigil::durable::restore(other.detector, vigil::durable::save(watch.detector),
                            {.notify = [&](const std::string& notice) { other.log.push_back(notice); }});
    other.detector.advance_to(timestamp{1h});
    CHECK(other.log == lines{R"(restoring "port" from the snapshot drops who was in zone 0, "basin", which )"
                             "the map no longer has",
                             "62s 1 out 1"});
}
