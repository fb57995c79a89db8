// Ten minutes of honest order flow, with one of each kind of misconduct mixed in.
#pragma once

#include <map>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

#include "market.hpp"

namespace flow {

using namespace std::chrono_literals;
using vigil::timestamp;

enum class Side { buy, sell };

struct Message {
    timestamp time;
    int id;
    std::string trader, symbol;
    Side side;
    double price;
    int qty;
};

struct Order : Message {};
struct Cancel : Message {};
struct Fill : Message {};

struct Quote {
    timestamp time;
    std::string symbol;
    double bid, ask;
};

using Event = std::variant<Order, Cancel, Fill, Quote>;

class script {
public:
    // An order, and after `life` its End: a Cancel or a Fill.
    template <class End>
    void place(std::chrono::milliseconds at, std::chrono::milliseconds life, std::string trader, Side side,
               double price, int qty) {
        Message message{market::open + at, ++last_id_, std::move(trader), "ACME", side, price, qty};
        events_.emplace(message.time, Order{message});
        message.time += life;
        events_.emplace(message.time, End{message});
    }

    std::vector<Event> in_order() const {
        const auto events = std::views::values(events_);
        return {events.begin(), events.end()};
    }

private:
    std::multimap<timestamp, Event> events_{{market::open, Quote{market::open, "ACME", 49.99, 50.01}}};
    int last_id_ = 0;
};

inline std::vector<Event> a_morning() {
    script day;
    market::dice dice;
    for (auto at = 1000ms; at < 10min; at += 700ms) {
        const std::string trader{static_cast<char>('A' + dice.between(0, 9))};
        const Side side = dice.between(0, 1) == 0 ? Side::buy : Side::sell;
        const double price = dice.between(4990, 5010) / 100.0;
        day.place<Fill>(at, dice.between(100, 3000) * 1ms, trader, side, price, dice.between(1, 9) * 100);
    }

    day.place<Cancel>(1min, 300ms, "Spooner", Side::sell, 50.02, 9000);
    day.place<Fill>(1min, 450ms, "Spooner", Side::buy, 49.97, 300);

    for (int i = 0; i < 5; ++i) day.place<Cancel>(2min + i * 50ms, 1s, "Layton", Side::buy, 49.98 - i * 0.01, 800);
    day.place<Fill>(2min + 400ms, 200ms, "Layton", Side::sell, 50.03, 500);

    day.place<Fill>(3min, 10ms, "Walsh", Side::sell, 50.00, 2500);
    day.place<Fill>(3min, 11ms, "Walsh", Side::buy, 50.00, 2500);

    for (int i = 0; i < 120; ++i) day.place<Cancel>(4min + i * 2ms, 1ms, "Stafford", Side::buy, 49.90, 100);

    day.place<Cancel>(6min, 2s, "Finch", Side::buy, 500.10, 100);
    return day.in_order();
}

}  // namespace flow
