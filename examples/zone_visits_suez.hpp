// Zones around the Suez Canal, and a made-up day in them. The zones follow where ships go, and are no sea chart.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <vector>
#include <vigil/geo.hpp>

namespace suez {

struct Fix {
    vigil::timestamp time;
    std::string ship;
    double latitude;
    double longitude;
};

inline vigil::geo::zone_map zones() {
    using namespace vigil::geo;
    const path canal{{31.25, 32.357}, {31.10, 32.308}, {30.80, 32.318}, {30.70, 32.345}, {30.61, 32.325},
                     {30.56, 32.305}, {30.51, 32.342}, {30.43, 32.358}, {30.36, 32.372}, {30.28, 32.45},
                     {30.24, 32.54},  {30.19, 32.568}, {30.06, 32.572}, {29.97, 32.587}, {29.93, 32.56}};
    return {
        polygon("Port Said anchorage",
                {{31.33, 32.25}, {31.33, 32.35}, {31.43, 32.39}, {31.52, 32.39}, {31.52, 32.25}}),
        polygon("Bitter Lake anchorage",
                {{30.41, 32.37}, {30.36, 32.33}, {30.31, 32.34}, {30.27, 32.41}, {30.31, 32.47}}),
        polygon("Suez anchorage",
                {{29.92, 32.46}, {29.85, 32.46}, {29.76, 32.52}, {29.76, 32.63}, {29.86, 32.63}, {29.92, 32.56}}),
        circle("Suez harbour", {29.945, 32.53}, 1500),
        corridor("canal", canal, 1200),
    };
}

// Twelve hours, with a position from each ship every minute.
inline std::vector<Fix> made_up_day() {
    using namespace std::chrono_literals;
    constexpr vigil::timestamp midnight = std::chrono::sys_days{2021y / 3 / 20};

    std::vector<Fix> fixes;
    for (int minute = 0; minute <= 720; ++minute) {
        const auto send = [&](const std::string& ship, double metres_south_of_harbour) {
            fixes.push_back({midnight + minute * 1min, ship, 29.945 - metres_south_of_harbour / 110'850, 32.53});
        };
        // Each leaves the harbour every five minutes from 01:00: one eleven times, and the other only ten.
        send("Pilot", minute >= 60 && minute <= 110 && minute % 5 == 0 ? 1700 : 1300);
        send("Launch", minute >= 60 && minute <= 105 && minute % 5 == 0 ? 1700 : 1300);

        // It lies on the harbour's edge, and its positions jitter by less than the margin.
        send("Dredger", minute % 2 == 0 ? 1480 : 1530);

        // Both leave at 02:00, and one is back within three hours.
        send("Tug", minute >= 120 && minute < 360 ? 2000 : 500);
        send("Tender", minute >= 120 && minute < 290 ? 2000 : 500);

        // One swings at anchor for nine hours and then sails; the other creeps through the anchorage all day.
        send("Tanker", 10'000 + 200 * std::sin(minute / 60.0) + std::max(0, minute - 540) * 300);
        send("Barge", 4000 + minute * 10);
    }
    return fixes;
}

}  // namespace suez
