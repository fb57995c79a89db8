// The market moves five cents from a fill within two seconds: one_at_a_time, and a condition with no index.
#include <cmath>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainSlippage {
    std::unordered_map<std::string, Fill> watched;

    void on(const Fill& next, digest&) {
        const auto [found, is_new] = watched.try_emplace(text_of(next.symbol), next);
        if (!is_new && next.time - found->second.time >= 2s) found->second = next;
    }
    void on(const Trade& next, digest& out) {
        const auto found = watched.find(text_of(next.symbol));
        if (found == watched.end() || next.time - found->second.time >= 2s) return;
        if (std::abs(next.price - found->second.price) <= 0.055) return;
        out.add(next.time, found->second.id, next.id);
        watched.erase(found);
    }
};

}  // namespace

race slippage() {
    return race_on<PlainSlippage>(flow_of<Fill, Trade>(), [](digest& out) {
        return rule("slippage", sequence(fill, trade.where(abs(trade[price] - fill[price]) > 0.055)).within(2s))
            .per(symbol)
            .one_at_a_time()
            .then([&out](const auto& m) { out.add(m.time(), m[fill].id, m[trade].id); });
    });
}

}  // namespace patterns
