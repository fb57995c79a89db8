// Another trader steps in ahead of a large order, which is then filled: conditions that are lambdas.
#include <optional>
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

bool is_block(const Order& placed) { return placed.qty * placed.price > 250'000; }

bool steps_ahead(const Order& next, const Order& client) {
    return next.trader != client.trader && next.side == client.side &&
           (next.side == Side::buy ? next.price > client.price : next.price < client.price);
}

struct PlainFrontRunning {
    struct Attempt {
        Order client;
        std::optional<Order> ahead;
    };
    std::unordered_map<std::string, std::vector<Attempt>> attempts;

    void on(const Order& next, digest&) {
        std::vector<Attempt>& pending = attempts[text_of(next.symbol)];
        std::erase_if(pending, [&](const Attempt& each) { return next.time - each.client.time >= 2s; });
        for (Attempt& each : pending) {
            if (!each.ahead && steps_ahead(next, each.client)) each.ahead = next;
        }
        if (is_block(next)) pending.push_back({next, {}});
    }
    void on(const Fill& next, digest& out) {
        const auto found = attempts.find(text_of(next.symbol));
        if (found == attempts.end()) return;
        std::erase_if(found->second, [&](const Attempt& each) {
            if (next.time - each.client.time >= 2s) return true;
            if (!each.ahead || next.id != each.client.id) return false;
            out.add(next.time, each.client.id, each.ahead->id);
            return true;
        });
    }
};

}  // namespace

race front_running() {
    static constexpr auto client = event<Order, "client">;
    static constexpr auto ahead = event<Order, "ahead">;
    return race_on<PlainFrontRunning>(flow_of<Order, Fill>(), [](digest& out) {
        return rule("front running",
                    sequence(client.where([](const Order& placed) { return is_block(placed); }),
                             ahead.where([](const Order& next, const auto& m) { return steps_ahead(next, m[client]); }),
                             fill.where(client[id] == fill[id]))
                        .within(2s))
            .per(symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[client].id, m[ahead].id); });
    });
}

}  // namespace patterns
