// A trader orders more than 20,000 shares in five seconds: a sliding sum, and a cooldown.
#include <deque>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainThrottle {
    struct Trader {
        std::deque<std::pair<timestamp, std::int32_t>> recent;
        std::int64_t shares = 0;
        timestamp quiet_until;
    };
    std::unordered_map<std::uint32_t, Trader> traders;

    void on(const Order& next, digest& out) {
        Trader& own = traders[next.trader];
        own.recent.emplace_back(next.time, next.qty);
        own.shares += next.qty;
        for (; next.time - own.recent.front().first >= 5s; own.recent.pop_front())
            own.shares -= own.recent.front().second;
        if (own.shares <= 20'000 || next.time < own.quiet_until) return;
        out.add(next.time, next.id);
        own.quiet_until = next.time + 10s;
    }
};

}  // namespace

race throttle() {
    return race_on<PlainThrottle>(flow_of<Order>(), [](digest& out) {
        return rule("throttle", order.where(view(order).last(5s).sum(qty) > 20'000))
            .per(trader)
            .cooldown(10s)
            .then([&out](const auto& m) { out.add(m.time(), m[order].id); });
    });
}

}  // namespace patterns
