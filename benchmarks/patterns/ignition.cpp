// A large order sets off a burst of trades: a count_in_window that is only part of a pattern.
#include <deque>
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainIgnition {
    struct Attempt {
        Order first;
        std::deque<Trade> trades;
    };
    std::unordered_map<std::string, std::vector<Attempt>> attempts;

    void on(const Order& next, digest&) {
        if (next.qty >= 5'000) attempts[text_of(next.symbol)].push_back({next, {}});
    }
    void on(const Trade& next, digest& out) {
        const auto found = attempts.find(text_of(next.symbol));
        if (found == attempts.end()) return;
        std::vector<Attempt>& pending = found->second;
        for (auto each = pending.begin(); each != pending.end();) {
            each->trades.push_back(next);
            while (next.time - each->trades.front().time >= 250ms) each->trades.pop_front();
            const bool is_late = next.time - each->first.time >= 5s;
            const bool is_burst = each->trades.size() == 8;
            if (is_burst && !is_late) out.add(next.time, each->first.id, each->trades.front().id);
            each = is_late || is_burst ? pending.erase(each) : each + 1;
        }
    }
};

}  // namespace

race ignition() {
    return race_on<PlainIgnition>(flow_of<Order, Trade>(), [](digest& out) {
        return rule("ignition", sequence(order.where(5'000 <= order[qty]), count_in_window(8, 250ms, trade)).within(5s))
            .per(symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[order].id, m[trade].front().id); });
    });
}

}  // namespace patterns
