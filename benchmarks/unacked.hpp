// Orders, acks and the rule between them, for the benchmarks that store or send their events.
#pragma once

#include <boost/describe.hpp>
#include <chrono>
#include <cstdint>
#include <variant>
#include <vigil/vigil.hpp>

namespace orders {

struct Order {
    vigil::timestamp time;
    std::uint64_t id;
    char symbol[8];
    double price;
    std::uint32_t qty;
};
struct Ack {
    vigil::timestamp time;
    std::uint64_t id;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, symbol, price, qty))
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))

using Event = std::variant<Order, Ack>;

inline auto unacked(std::chrono::nanoseconds patience) {
    using namespace vigil;
    return rule("unacked", sequence(event<Order, "order">, not_within(patience, event<Ack, "ack">)))
        .per(field<&Order::id, &Ack::id>);
}

}  // namespace orders
