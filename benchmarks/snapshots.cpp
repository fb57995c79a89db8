// Saving and restoring a million pending attempts, against pushing the events that made them.
#include <boost/describe/class.hpp>
#include <cstdint>
#include <random>
#include <vector>
#include <vigil/durable.hpp>

#include "duel.hpp"

namespace {

using namespace vigil;
using namespace std::chrono_literals;

struct Order {
    timestamp time;
    std::uint64_t id;
    std::uint32_t trader;
    std::int32_t qty;
    double price;
};
struct Fill {
    timestamp time;
    std::uint64_t id;
    std::uint32_t trader;
    double price;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, trader, qty, price))
BOOST_DESCRIBE_STRUCT(Fill, (), (time, id, trader, price))

constexpr auto order = event<Order, "order">;
constexpr auto fill = event<Fill, "fill">;
constexpr auto id = field<&Order::id, &Fill::id>;
constexpr auto trader = field<&Order::trader, &Fill::trader>;
constexpr auto price = field<&Order::price, &Fill::price>;
constexpr auto qty = field<&Order::qty>;

std::vector<Order> make_orders(std::size_t count) {
    std::mt19937_64 random{1};
    std::vector<Order> orders;
    orders.reserve(count);
    for (std::uint64_t i = 0; i < count; ++i) {
        orders.push_back({timestamp{24h * 20'000 + 1us * i}, i, static_cast<std::uint32_t>(random() % 10'000),
                          static_cast<std::int32_t>(random() % 1000), static_cast<double>(random() % 100'000) / 100});
    }
    return orders;
}

// Each pass has new engines, so that pushing and restoring both pay for their memory.
void measure(const auto& watch, const std::vector<Order>& orders) {
    duel::stopwatch pushing{orders.size()};
    duel::stopwatch saving{orders.size()};
    duel::stopwatch restoring{orders.size()};
    std::size_t bytes = 0;
    for (int pass = 0; pass < duel::passes; ++pass) {
        engine original{watch};
        engine restored{watch};
        pushing.time([&] { return original.push(orders), true; });
        const durable::snapshot saved = saving.time([&] { return durable::save(original); });
        restoring.time([&] { return durable::restore(restored, saved); });
        if (restored.pending_attempts() != original.pending_attempts() || restored.live_keys() != original.live_keys())
            throw std::logic_error{watch.name + ": the restored engine differs"};
        bytes = saved.bytes().size();
    }
    const double push = pushing.nanoseconds();
    fmt::print("{:<26}{:>9.1f}{:>9.1f}{:>7.2f}x{:>9.1f}{:>7.2f}x{:>8}\n", watch.name, push, saving.nanoseconds(),
               saving.nanoseconds() / push, restoring.nanoseconds(), restoring.nanoseconds() / push,
               bytes / orders.size());
}

}  // namespace

int main(int count, char** arguments) {
    const std::vector<Order> orders = make_orders(count > 1 ? std::stoul(arguments[1]) : 1'000'000);
    fmt::print("{:<26}{:>9}{:>17}{:>17}{:>8}\n", "ns for each event", "push", "save", "restore", "bytes");
    measure(rule("a deadline and a key each", sequence(order, not_within(1h, fill))).per(id), orders);
    measure(rule("an equality index", sequence(order, fill.where(fill[id] == order[id]).within(1h))).per(trader),
            orders);
    measure(rule("an ordered index", sequence(order, fill.where(fill[price] > order[price]))).per(trader), orders);
    measure(rule("count_in_window", count_in_window(100'000, 1h, order)).per(trader), orders);
    measure(rule("a view's events", fill.where(view(order).last(1h).sum(qty) > 0)).per(trader), orders);
}
