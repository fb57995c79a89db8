// A trader's orders stay above four times their fills for two seconds: holds, on two sliding windows.
#include <deque>
#include <optional>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainOrderToTrade {
    struct Counts {
        int orders = 0;
        int fills = 0;
        std::optional<timestamp> too_high_since;
    };
    struct Counted {
        timestamp leaves;
        std::uint32_t trader;
        bool is_fill;
    };
    std::unordered_map<std::uint32_t, Counts> traders;
    std::deque<Counted> window;
    Timers<std::uint32_t> timers;

    void count(timestamp now, std::uint32_t who, bool is_fill, int change) {
        Counts& counts = traders[who];
        (is_fill ? counts.fills : counts.orders) += change;
        if (counts.orders <= 4 * (counts.fills + 1)) {
            counts.too_high_since.reset();
        } else if (!counts.too_high_since) {
            counts.too_high_since = now;
            timers.push({now + 2s, who});
        }
    }

    void advance(timestamp now, digest& out) {
        for (;;) {
            const timestamp leaves = window.empty() ? timestamp::max() : window.front().leaves;
            const timestamp due = timers.empty() ? timestamp::max() : timers.top().due;
            if (std::min(leaves, due) > now) return;
            if (leaves <= due) {
                count(leaves, window.front().trader, window.front().is_fill, -1);
                window.pop_front();
            } else {
                if (traders[timers.top().key].too_high_since == due - 2s) out.add(due, timers.top().key);
                timers.pop();
            }
        }
    }

    template <class Event>
    void on(const Event& next, digest&) {
        window.push_back({next.time + 10s, next.trader, std::is_same_v<Event, Fill>});
        count(next.time, next.trader, std::is_same_v<Event, Fill>, 1);
    }
};

}  // namespace

race order_to_trade() {
    return race_on<PlainOrderToTrade>(flow_of<Order, Fill>(), [](digest& out) {
        return rule("order to trade", holds(view(order).last(10s).count() > 4 * (view(fill).last(10s).count() + 1), 2s))
            .per(trader)
            .then([&out](const auto& m) { out.add(m.time(), m.key()); });
    });
}

}  // namespace patterns
