// Made-up days for the couriers. Each takes 12 minutes a leg and keeps to its route, but for the cases planted here.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <string>
#include <variant>
#include <vector>
#include <vigil/geo.hpp>

#include "market.hpp"

namespace couriers {

using namespace std::chrono_literals;
using std::chrono::minutes;
using vigil::timestamp;

// A courier is given the day's round.
struct Job {
    timestamp time;
    int courier;
};

struct Fix {
    timestamp time;
    int courier;
    vigil::geo::position where;
};

// A courier scans the code at a waypoint.
struct Scan {
    timestamp time;
    int courier;
    int to_go;  // how many waypoints are left
};

// Counted from the start of the leg.
struct Detour {
    minutes from;
    minutes until;
};

// A round has four legs, and what is planted happens on the second.
struct Round {
    int courier;
    minutes leaves;
    minutes second_leg = leaves + 12min;
    minutes takes = 12min;
    std::vector<Detour> detours{};
};

struct Day {
    std::chrono::year_month_day date;
    std::vector<Round> planted;
};

inline std::vector<Day> days() {
    constexpr auto may = 2027y / std::chrono::May;
    const Round slow_and_astray{17, 10h, 16h + 10min, 30min, {{3min, 11min}}};
    return {
        {may / 20,  // a Thursday
         {
             slow_and_astray,                                        // 16:30, when 20 minutes are up
             {42, 10h, 11h, 35min, {{22min, 30min}}},                // 11:27, five minutes into the detour
             {58, 10h, 11h, 50min},                                  // none: slow, but on its route
             {77, 10h, 11h, 15min, {{3min, 11min}}},                 // none: astray, but in time
             {91, 10h, 11h, 30min, {{3min, 7min}, {9min, 13min}}},   // none: neither detour is long enough
             {104, 10h, 11h, 30min, {{3min, 7min}, {9min, 16min}}},  // 11:20, for the second is
             {130, 13h + 20min},                                     // has not left
             {131, 12h + 50min},                                     // none
             {155, 10h, 17h + 30min},                                // has not arrived: it does at 18:06
             {156, 10h, 17h + 20min},                                // none
         }},
        {may / 21,  // a Friday
         {
             slow_and_astray,                                 // none: it has 40 minutes
             {42, 10h, 16h + 10min, 45min, {{3min, 11min}}},  // 16:50
             {58, 10h, 15h + 50min, 30min, {{3min, 11min}}},  // 16:10, for the leg began before 16:00
         }},
        {may / 22, {slow_and_astray}},              // none: a Saturday
        {may / 28, {slow_and_astray, {347, 19h}}},  // 16:30, on the last Friday; and one neither leaves nor arrives
        {may / 31, {slow_and_astray}},              // none: Memorial Day
    };
}

class City {
    // Metres from the depot along Manhattan's streets and avenues, which are turned about 29 degrees from north.
    struct Spot {
        double across = 0;
        double up = 0;

        vigil::geo::position on_earth() const {
            constexpr double turn = 29 * std::numbers::pi / 180;
            return {40.7505 + (up * std::cos(turn) - across * std::sin(turn)) / 111'050,
                    -73.9885 + (up * std::sin(turn) + across * std::cos(turn)) / 84'450};
        }
    };

    static constexpr int fleet = 348;
    static constexpr std::size_t legs = 4;

    // Each route is a staircase that leads away from the depot.
    std::vector<std::vector<Spot>> corners_ = [] {
        market::dice dice;
        std::vector<std::vector<Spot>> all(fleet, {Spot{}});
        for (std::vector<Spot>& route : all) {
            const double avenue = dice.between(0, 1) == 0 ? 270 : -270;
            const double street = dice.between(0, 1) == 0 ? 80 : -80;
            while (route.size() <= legs) {
                route.push_back({route.back().across + avenue * dice.between(1, 2), route.back().up});
                route.push_back({route.back().across, route.back().up + street * dice.between(5, 20)});
            }
        }
        return all;
    }();

    vigil::geo::zone_map for_each_route(const auto& make_zone) const {
        std::vector<vigil::geo::zone> zones;
        for (const std::vector<Spot>& corners : corners_) {
            vigil::geo::path route;
            for (const Spot corner : corners) route.push_back(corner.on_earth());
            zones.push_back(make_zone(std::to_string(zones.size()), route));
        }
        return zones;
    }

public:
    using Event = std::variant<Job, Fix, Scan>;

    // A courier's number is the id of its route and of its destination.
    vigil::geo::zone depot = vigil::geo::circle("depot", Spot{}.on_earth(), 60);
    vigil::geo::zone_map routes =
        for_each_route([](const auto& name, const auto& route) { return vigil::geo::corridor(name, route, 40); });
    vigil::geo::zone_map destinations =
        for_each_route([](const auto& name, const auto& route) { return vigil::geo::circle(name, route.back(), 25); });

    std::vector<Event> events_of(const Day& day, timestamp midnight) const {
        std::vector<std::vector<Event>> by_minute(24 * 60);
        for (int courier = 0; courier < fleet; ++courier) {
            const auto planted = std::ranges::find(day.planted, courier, &Round::courier);
            const Round round = planted != day.planted.end() ? *planted : Round{courier, 9h + courier * 1min / 2};
            ride(round, midnight, [&](const auto& event) {
                by_minute[static_cast<std::size_t>((event.time - midnight) / 1min)].emplace_back(event);
            });
        }
        std::vector<Event> events;
        for (const std::vector<Event>& some : by_minute) events.insert(events.end(), some.begin(), some.end());
        return events;
    }

private:
    // With a position every minute.
    void ride(const Round& round, timestamp midnight, const auto& send) const {
        const std::vector<Spot>& corners = corners_[static_cast<std::size_t>(round.courier)];
        const std::vector<minutes> lengths{round.second_leg - round.leaves, round.takes, 12min, 12min};
        send(Job{midnight + 8h, round.courier});

        timestamp now = midnight + round.leaves;
        for (std::size_t leg = 0; leg < legs; ++leg) {
            send(Scan{now, round.courier, static_cast<int>(legs - leg)});
            for (minutes spent = 0min; spent < lengths[leg]; ++spent, now += 1min) {
                const double share = 1.0 * spent / lengths[leg];
                Spot spot{std::lerp(corners[leg].across, corners[leg + 1].across, share),
                          std::lerp(corners[leg].up, corners[leg + 1].up, share)};
                const auto is_now = [&](Detour detour) { return detour.from <= spent && spent < detour.until; };
                if (leg == 1 && std::ranges::any_of(round.detours, is_now)) {
                    spot = {spot.across + std::copysign(200, spot.across), spot.up - std::copysign(200, spot.up)};
                }
                send(Fix{now, round.courier, spot.on_earth()});
            }
        }
        send(Scan{now, round.courier, 0});
        send(Fix{now, round.courier, corners.back().on_earth()});
    }
};

}  // namespace couriers
