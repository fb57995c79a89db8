// One trader on both sides of the same trade within a second: a compound key with text, and a join on a floating price.
#include <deque>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainWashTrade {
    std::unordered_map<std::pair<std::uint32_t, std::string>, std::deque<Fill>, pair_hash> recent;

    void on(const Fill& next, digest& out) {
        std::deque<Fill>& fills = recent[{next.trader, text_of(next.symbol)}];
        while (!fills.empty() && next.time - fills.front().time >= 1s) fills.pop_front();
        std::erase_if(fills, [&](const Fill& earlier) {
            if (earlier.side == next.side || earlier.price != next.price || earlier.qty != next.qty) return false;
            out.add(next.time, earlier.id + next.id);
            return true;
        });
        fills.push_back(next);
    }
};

}  // namespace

race wash_trade() {
    static constexpr auto bought = event<Fill, "bought">;
    static constexpr auto sold = event<Fill, "sold">;
    return race_on<PlainWashTrade>(flow_of<Fill>(), [](digest& out) {
        return rule("wash trade", all_of(bought.where(bought[side] == Side::buy), sold.where(sold[side] == Side::sell))
                                      .where(bought[price] == sold[price] && bought[qty] == sold[qty])
                                      .within(1s))
            .per(trader, symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[bought].id + m[sold].id); });
    });
}

}  // namespace patterns
