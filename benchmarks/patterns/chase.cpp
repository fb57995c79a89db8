// An order is pulled and replaced at a higher price within a second: three steps, with two kinds of join.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainChase {
    struct Attempt {
        Order first;
        bool pulled;
    };
    std::unordered_map<std::uint32_t, std::vector<Attempt>> attempts;

    void on(const Order& next, digest& out) {
        std::vector<Attempt>& pending = attempts[next.trader];
        std::erase_if(pending, [&](const Attempt& each) {
            if (next.time - each.first.time >= 1s) return true;
            const bool chases = each.pulled && next.symbol == each.first.symbol && next.price > each.first.price;
            if (chases) out.add(next.time, each.first.id, next.id);
            return chases;
        });
        pending.push_back({next, false});
    }
    void on(const Cancel& next, digest&) {
        for (Attempt& each : attempts[next.trader]) each.pulled = each.pulled || each.first.id == next.id;
    }
};

}  // namespace

race chase() {
    return race_on<PlainChase>(flow_of<Order, Cancel>(), [](digest& out) {
        static constexpr auto again = event<Order, "again">;
        return rule("chase", sequence(order, cancel.where(cancel[id] == order[id]),
                                      again.where(again[symbol] == order[symbol] && again[price] > order[price]))
                                 .within(1s))
            .per(trader)
            .then([&out](const auto& m) { out.add(m.time(), m[order].id, m[again].id); });
    });
}

}  // namespace patterns
