// An order priced through the touch: a table of large quotes, by a text key that is not the rule's.
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct Depth {
    struct Level {
        double price;
        std::int64_t qty;
    };

    timestamp time;
    Symbol symbol;
    std::array<Level, 5> bids;
    std::array<Level, 5> asks;

    double bid() const { return bids[0].price; }
    double ask() const { return asks[0].price; }
};

feed<Order, Depth> orders_and_depth() {
    feed<Order, Depth> events;
    for_each_in_flow<Order, Trade>([&]<class Event>(const Event& each) {
        if constexpr (std::is_same_v<Event, Order>) {
            events.emplace_back(each);
        } else {
            Depth depth{each.time, each.symbol, {}, {}};
            for (unsigned i = 0; i < depth.bids.size(); ++i) {
                depth.bids.at(i) = {each.price - 0.01 * (i + 1), each.qty};
                depth.asks.at(i) = {each.price + 0.01 * (i + 1), each.qty};
            }
            events.emplace_back(depth);
        }
    });
    return events;
}

struct PlainFatFinger {
    std::unordered_map<std::string, Depth> books;

    void on(const Depth& next, digest&) { books[text_of(next.symbol)] = next; }
    void on(const Order& next, digest& out) {
        const auto found = books.find(text_of(next.symbol));
        if (found == books.end()) return;
        const Depth& book = found->second;
        if (next.side == Side::buy ? next.price > 1.0005 * book.ask() : next.price < 0.9995 * book.bid())
            out.add(next.time, next.id);
    }
};

}  // namespace

race fat_finger() {
    return race_on<PlainFatFinger>(orders_and_depth(), [](digest& out) {
        constexpr auto book = view(event<Depth, "depth">).by(field<&Depth::symbol, &Order::symbol>).latest();
        return rule("fat finger",
                    order.where((order[side] == Side::buy && order[price] > 1.0005 * book[field<&Depth::ask>]) ||
                                (order[side] == Side::sell && order[price] < 0.9995 * book[field<&Depth::bid>])))
            .per(trader)
            .then([&out](const auto& m) { out.add(m.time(), m[order].id); });
    });
}

}  // namespace patterns
