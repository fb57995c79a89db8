// A purchase is paired with the oldest sale of its size within ten seconds: oldest_first, under a compound key.
#include <algorithm>
#include <deque>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainRoundTrip {
    std::unordered_map<std::pair<std::uint32_t, std::string>, std::deque<Fill>, pair_hash> unpaired;

    void on(const Fill& next, digest& out) {
        std::deque<Fill>& sales = unpaired[{next.trader, text_of(next.symbol)}];
        while (!sales.empty() && next.time - sales.front().time >= 10s) sales.pop_front();
        if (next.side == Side::sell) return sales.push_back(next);
        const auto found = std::ranges::find(sales, next.qty, &Fill::qty);
        if (found == sales.end()) return;
        out.add(next.time, found->id, next.id);
        sales.erase(found);
    }
};

}  // namespace

race round_trip() {
    static constexpr auto sale = event<Fill, "sale">;
    return race_on<PlainRoundTrip>(flow_of<Fill>(), [](digest& out) {
        return rule("round trip", sequence(sale.where(sale[side] == Side::sell),
                                           fill.where(fill[side] == Side::buy && sale[qty] == fill[qty]))
                                      .within(10s))
            .per(trader, symbol)
            .oldest_first()
            .then([&out](const auto& m) { out.add(m.time(), m[sale].id, m[fill].id); });
    });
}

}  // namespace patterns
