// Orders and their acknowledgements, and the one rule that these tests share.
#pragma once

#include <boost/describe.hpp>
#include <chrono>
#include <vigil/testing.hpp>

namespace orders {

using namespace vigil;
using namespace vigil::testing;
using namespace std::chrono_literals;

struct Order {
    timestamp time{};
    int id = 0;
    int qty = 100;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, qty))

struct Ack {
    timestamp time{};
    int id = 0;
};
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto ack = event<Ack, "ack">;
inline constexpr auto id = field<&Order::id, &Ack::id>;
inline constexpr auto qty = field<&Order::qty>;

inline auto unacked(std::chrono::milliseconds patience, int least = 100) {
    return rule("unacked", sequence(order.where(order[qty] >= least), not_within(patience, ack))).per(id);
}

// Order 1 is acknowledged in 100 ms and order 2 in 700 ms. Order 3 never is, and nor is the small order 4.
inline auto morning() {
    return timeline{at(0ms, Order{.id = 1}),
                    at(100ms, Ack{.id = 1}),
                    at(200ms, Order{.id = 2}),
                    at(300ms, Order{.id = 3}),
                    at(400ms, Order{.id = 4, .qty = 99}),
                    at(900ms, Ack{.id = 2}),
                    until(5s)};
}

}  // namespace orders
