// What main() needs of a workload.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vigil/core/time.hpp>

namespace patterns {

// The matches of a pass, in any order. Each gives its time and two numbers that tell it from the others.
struct digest {
    std::uint64_t matches = 0;
    std::uint64_t sum = 0;

    void add(vigil::timestamp time, std::uint64_t first, std::uint64_t second = 0) {
        ++matches;
        sum += (static_cast<std::uint64_t>(time.time_since_epoch().count()) ^ first) * (2 * second + 1);
    }

    bool operator==(const digest&) const = default;
};

struct race {
    std::size_t events = 0;  // none if its recording is absent
    std::function<digest()> by_hand;
    std::function<digest()> by_vigil;
};

race wash_trade();
race layering();
race overdue();
race bracket();
race fat_finger();
race short_fill();
race order_to_trade();
race front_running();
race ignition();
race outlier();
race flicker();
race refill();

race storm();
race markout();
race still_open();
race round_trip();
race breakout();
race iceberg();

// Nothing has been tuned for these.
race stale();
race throttle();
race bars();
race staircase();
race chase();
race slippage();

}  // namespace patterns
