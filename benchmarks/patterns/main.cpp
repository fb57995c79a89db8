// Races rules from the cookbook and from market surveillance against plain hand-written versions.
// An argument chooses a group, or the workloads whose names contain it.
#include <fmt/format.h>

#include <cmath>
#include <initializer_list>
#include <string_view>

#include "../duel.hpp"
#include "race.hpp"

namespace {

struct entry {
    std::string_view name;
    patterns::race (*prepare)();
};

void run(std::string_view title, std::string_view filter, std::initializer_list<entry> entries) {
    double product = 1;
    int count = 0;
    for (const entry& each : entries) {
        if (filter != title && each.name.find(filter) == std::string_view::npos) continue;
        const patterns::race race = each.prepare();
        if (race.events == 0) {
            fmt::print("skipped: {}, whose recording in ../shared/data is absent\n", each.name);
            continue;
        }
        if (count++ == 0) duel::heading(title);
        const auto label = fmt::format("{:<16}{:>7} matches in {:>6}", each.name, race.by_hand().matches, race.events);
        product *= duel::race(label, race.events, race.by_hand, race.by_vigil);
    }
    if (count > 1) fmt::print("{:<64}{:>7.2f}x\n", "geometric mean", std::pow(product, 1.0 / count));
}

}  // namespace

int main(int count, char** arguments) {
    using namespace patterns;
    const std::string_view filter = count > 1 ? arguments[1] : "";
    run("dozen", filter,
        {{"wash_trade", wash_trade},
         {"layering", layering},
         {"overdue", overdue},
         {"bracket", bracket},
         {"fat_finger", fat_finger},
         {"short_fill", short_fill},
         {"order_to_trade", order_to_trade},
         {"front_running", front_running},
         {"ignition", ignition},
         {"outlier", outlier},
         {"flicker", flicker},
         {"refill", refill}});
    run("more", filter,
        {{"storm", storm},
         {"markout", markout},
         {"still_open", still_open},
         {"round_trip", round_trip},
         {"breakout", breakout},
         {"iceberg", iceberg}});
    run("untuned", filter,
        {{"stale", stale},
         {"throttle", throttle},
         {"bars", bars},
         {"staircase", staircase},
         {"chase", chase},
         {"slippage", slippage}});
}
