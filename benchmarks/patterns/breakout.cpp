// A trade above all those of the five seconds before it: a sliding maximum of floating prices.
#include <deque>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainBreakout {
    std::unordered_map<std::string, std::deque<Trade>> peaks;  // each lower than the one before

    void on(const Trade& next, digest& out) {
        std::deque<Trade>& falling = peaks[text_of(next.symbol)];
        while (!falling.empty() && next.time - falling.front().time >= 5s) falling.pop_front();
        if (!falling.empty() && next.price > falling.front().price) out.add(next.time, next.id);
        while (!falling.empty() && falling.back().price <= next.price) falling.pop_back();
        falling.push_back(next);
    }
};

}  // namespace

race breakout() {
    return race_on<PlainBreakout>(flow_of<Trade>(), [](digest& out) {
        return rule("breakout", trade.where(view(trade).last(5s).earlier().max(price) < trade[price]))
            .per(symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[trade].id); });
    });
}

}  // namespace patterns
