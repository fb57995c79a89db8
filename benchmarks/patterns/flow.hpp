// A minute of made-up order flow and market data: 2,000 traders and 500 symbols, a few of each much busier than the
// rest.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>
#include <vigil/core/time.hpp>

namespace patterns {

using vigil::timestamp;
using Symbol = std::array<char, 8>;  // ends with a NUL

enum class Side : std::uint8_t { buy, sell };

// What every message about an order repeats.
struct OrderMessage {
    timestamp time;
    std::uint64_t id;
    Symbol symbol;
    double price;
    std::uint32_t trader;
    std::int32_t qty;
    std::int32_t ttl;  // in milliseconds
    Side side;
};
struct Order : OrderMessage {};
struct Cancel : OrderMessage {};
struct Fill : OrderMessage {};
struct Done : OrderMessage {};  // follows the last fill

struct Trade {
    timestamp time;
    std::uint64_t id;
    Symbol symbol;
    double price;
    std::int32_t qty;
};

template <class... Events>
using feed = std::vector<std::variant<Events...>>;

const feed<Order, Cancel, Fill, Done, Trade>& whole_flow();

// Calls `take` with each event of these types.
template <class... Events>
void for_each_in_flow(const auto& take) {
    const auto if_wanted = [&]<class Event>(const Event& each) {
        if constexpr ((std::is_same_v<Event, Events> || ...)) take(each);
    };
    for (const auto& each : whole_flow()) std::visit(if_wanted, each);
}

template <class... Events>
feed<Events...> flow_of() {
    feed<Events...> events;
    for_each_in_flow<Events...>([&](const auto& each) { events.emplace_back(each); });
    return events;
}

}  // namespace patterns
