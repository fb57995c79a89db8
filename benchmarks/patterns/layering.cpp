// Orders stacked on one side, a trade on the other, and the stack is pulled: two repetitions under a compound key.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainLayering {
    struct Attempt {
        Order first;
        double last_price;
        std::uint64_t layers = 0;
        int cancels = 0;
        bool traded = false;
    };
    std::unordered_map<std::pair<std::uint32_t, std::string>, std::vector<Attempt>, pair_hash> attempts;

    std::vector<Attempt>& pending_at(const OrderMessage& next) {
        std::vector<Attempt>& pending = attempts[{next.trader, text_of(next.symbol)}];
        std::erase_if(pending, [&](const Attempt& each) { return next.time - each.first.time >= 3s; });
        return pending;
    }

    void on(const Order& next, digest&) {
        std::vector<Attempt>& pending = pending_at(next);
        for (Attempt& each : pending) {
            if (each.traded || next.side != each.first.side || next.price == each.last_price) continue;
            each.last_price = next.price;
            ++each.layers;
        }
        pending.push_back({next, next.price});
    }
    void on(const Fill& next, digest&) {
        for (Attempt& each : pending_at(next)) {
            if (each.layers >= 3 && next.side != each.first.side) each.traded = true;
        }
    }
    void on(const Cancel& next, digest& out) {
        std::vector<Attempt>& pending = pending_at(next);
        for (Attempt& each : pending) {
            if (!each.traded || next.side != each.first.side || ++each.cancels < 4) continue;
            out.add(next.time, each.first.id, each.layers);
            pending.clear();
            return;
        }
    }
};

}  // namespace

race layering() {
    static constexpr auto layer = event<Order, "layer">;
    return race_on<PlainLayering>(flow_of<Order, Fill, Cancel>(), [](digest& out) {
        const auto stacked = layer.where(layer[side] == order[side] && layer[price] != previous[price]);
        return rule("layering", sequence(order, repeat(stacked).at_least(3), fill.where(fill[side] != order[side]),
                                         repeat(cancel.where(cancel[side] == order[side])).times(4))
                                    .within(3s))
            .per(trader, symbol)
            .skip_past_match()
            .then([&out](const auto& m) { out.add(m.time(), m[order].id, m[layer].size()); });
    });
}

}  // namespace patterns
