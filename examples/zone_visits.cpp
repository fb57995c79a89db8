// Three levels: from positions to entries and exits, from those to visits and absences, and from those to alerts.
//
// usage: zone_visits [POSITIONS.csv [MAP.svg [ZONES.geojson]]]
// The columns are ID, ais_pos_timestamp (UTC, day first), latitude and longitude. The zones are around the Suez Canal
// unless others are given; those with "anchorage" or "harbour" in their names are watched as such.
#include <fmt/chrono.h>
#include <fmt/os.h>
#include <vigil/levels.hpp>

#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include <vigil/geo.hpp>
#include <vigil/record/csv.hpp>
#include <vigil/record/sort.hpp>

#include "zone_visits_map.hpp"
#include "zone_visits_suez.hpp"

using namespace vigil;
using namespace vigil::geo;
using namespace std::chrono_literals;
using suez::Fix;

namespace {

struct Visit : left<Fix> {};
struct Absence : left<Fix> {};

constexpr auto fix = event<Fix, "fix">;
constexpr auto dropped = event<Fix, "dropped">;
constexpr auto still = event<Fix, "still">;
constexpr auto in = event<entered<Fix>, "in">;
constexpr auto out = event<left<Fix>, "out">;
constexpr auto visit = event<Visit, "visit">;
constexpr auto absence = event<Absence, "absence">;
constexpr auto ship = field<&Fix::ship>;
constexpr auto where = field<coordinates<&Fix::latitude, &Fix::longitude>>;

constexpr auto longest_absence = 3h;
constexpr auto long_wait = 6h;
constexpr double swing = 750;  // metres that a ship at anchor may move

bool is_a(const zone& place, std::string_view kind) { return place.name().find(kind) != std::string::npos; }

std::string clock(timestamp time) { return fmt::format("{:%d %b %R}", fmt::gmtime(floor<std::chrono::seconds>(time))); }

// Prints the alerts, and returns them.
std::vector<chart::Mark> watch(const std::vector<Fix>& fixes, const zone_map& zones) {
    std::vector<chart::Mark> marks;
    const auto alert = [&](chart::Kind kind, timestamp time, const Fix& last, const std::string& what) {
        marks.push_back({kind, where(last), fmt::format("{}  ship {} {}", clock(time), last.ship, what)});
        fmt::print("{}\n", marks.back().text);
    };

    const auto from_harbour = [&](const left<Fix>& exit) { return is_a(zones[exit.zone], "harbour"); };
    const auto visits = stack(
        "visits", level(crossings("crossings", fix, where, zones).margin(50).per(ship)),
        level(rule("visit", sequence(in, out)).per(ship, zone_id).emit([](const auto& m) { return Visit{m[out]}; }),
              rule("absence", sequence(out.where(from_harbour), not_within(longest_absence, in)))
                  .per(ship, zone_id)
                  .emit([](const auto& m) { return Absence{m[out]}; })),
        level(
            rule("often", count_in_window(11, 1h, visit)).per(ship, zone_id).skip_past_match().then([&](const auto& m) {
                const Visit& last = m[visit].back();
                alert(chart::Kind::often, m.time(), last,
                      fmt::format("has visited {} more than ten times in an hour", zones[last.zone]));
            }),
            rule("away", absence).per(ship).then([&](const auto& m) {
                alert(chart::Kind::away, m.time(), m[absence],
                      fmt::format("has stayed outside {} for {}", zones[m[absence].zone], longest_absence));
            })));

    // Each position after a long wait is a match, so a wait is known to last until its latest one.
    std::vector<zone> chosen;
    std::ranges::copy_if(zones, std::back_inserter(chosen), [](const zone& each) { return is_a(each, "anchorage"); });
    const zone_map anchorages{chosen};
    std::map<std::pair<timestamp, std::string>, std::pair<Fix, timestamp>> waits;
    const auto sat_still =
        rule("sat still", sequence(dropped.where(inside(dropped[where], anchorages)), after(long_wait), every(still))
                              .unless(fix.where(distance(fix[where], dropped[where]) > swing)))
            .per(ship)
            .one_at_a_time()
            .then([&](const auto& m) { waits[{m[dropped].time, m.key()}] = {m[dropped], m.time()}; });

    engine detector{visits, sat_still};
    detector.push(fixes);

    fmt::print("\n");
    for (const auto& [start, wait] : waits) {
        const auto& [first, until] = wait;
        alert(chart::Kind::still, first.time, first,
              fmt::format("sat still in {} for {}", anchorages[anchorages.ids_at(where(first)).front()],
                          floor<std::chrono::hours>(until - first.time)));
    }
    return marks;
}

std::vector<Fix> read_fixes(const char* file) {
    using namespace vigil::record;
    const auto layout = columns<Fix>(column<&Fix::time>("ais_pos_timestamp", date_time{.order = date_order::day_first}),
                                     column<&Fix::ship>("ID"), column<&Fix::latitude>("latitude"),
                                     column<&Fix::longitude>("longitude"));
    std::vector<Fix> fixes;
    for (const Fix& each : sorted_by_time(read_csv(file, layout))) {
        if (!is_valid(where(each))) {
            throw invalid_place{fmt::format("{}: ship {} at {} has the impossible position {}", file, each.ship,
                                            clock(each.time), where(each))};
        }
        fixes.push_back(each);
    }
    if (fixes.empty()) throw std::runtime_error{fmt::format("{}: there are no positions", file)};
    return fixes;
}

void run(std::span<char*> arguments) {
    if (arguments.empty()) return static_cast<void>(watch(suez::made_up_day(), suez::zones()));

    const std::vector<Fix> fixes = read_fixes(arguments[0]);
    const zone_map zones = arguments.size() > 2 ? read_geojson(arguments[2]) : suez::zones();
    const std::vector<chart::Mark> marks = watch(fixes, zones);

    std::map<std::string, path> tracks;
    for (const Fix& each : fixes) tracks[each.ship].push_back(where(each));
    const std::string title =
        fmt::format("{} ships, {} to {} UTC", tracks.size(), clock(fixes.front().time), clock(fixes.back().time));
    const char* const file = arguments.size() > 1 ? arguments[1] : "zone_visits.svg";
    fmt::output_file(file).print("{}", chart::Map{tracks, zones, marks}.svg(title));
    fmt::print("\n{}: the map is in {}\n", title, file);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        run({argv + 1, argv + argc});
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
