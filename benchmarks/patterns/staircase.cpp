// Four trades in a row, each above the last: consecutive, with floating prices and a text key.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainStaircase {
    std::unordered_map<std::string, std::vector<Trade>> climbs;

    void on(const Trade& next, digest& out) {
        std::vector<Trade>& climb = climbs[text_of(next.symbol)];
        if (!climb.empty() && next.price <= climb.back().price) climb.clear();
        climb.push_back(next);
        if (climb.size() < 5) return;
        out.add(next.time, climb.front().id, next.id);
        climb.clear();
    }
};

}  // namespace

race staircase() {
    return race_on<PlainStaircase>(flow_of<Trade>(), [](digest& out) {
        static constexpr auto higher = event<Trade, "higher">;
        return rule("staircase", consecutive(trade, repeat(higher.where(higher[price] > previous[price])).times(4)))
            .per(symbol)
            .skip_past_match()
            .then([&out](const auto& m) { out.add(m.time(), m[trade].id, m[higher].back().id); });
    });
}

}  // namespace patterns
