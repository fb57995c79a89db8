// On Bitstamp: a price level that is withdrawn and quoted again three times in a minute. The key has a floating price.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainRefill {
    struct Attempt {
        Deleted first;
        int rounds = 0;
        bool is_withdrawn = true;
    };
    std::unordered_map<std::pair<Side, double>, std::vector<Attempt>, pair_hash> attempts;

    void on(const Deleted& next, digest&) {
        std::vector<Attempt>& pending = attempts[{next.side, next.price}];
        for (Attempt& each : pending) each.is_withdrawn = true;
        pending.push_back({next});
    }
    void on(const Added& next, digest& out) {
        const auto found = attempts.find({next.side, next.price});
        if (found == attempts.end()) return;
        std::vector<Attempt>& pending = found->second;
        std::erase_if(pending, [&](const Attempt& each) { return next.time - each.first.time >= 1min; });
        for (Attempt& each : pending) {
            if (!std::exchange(each.is_withdrawn, false) || ++each.rounds < 3) continue;
            out.add(next.time, each.first.id, next.id);
            pending.clear();
            break;
        }
        if (pending.empty()) attempts.erase(found);
    }
};

}  // namespace

race refill() {
    static constexpr auto gone = event<Deleted, "gone">;
    static constexpr auto back = event<Added, "back">;
    return race_on<PlainRefill>(bitstamp_book(), [](digest& out) {
        return rule("refill", repeat(sequence(gone, back)).times(3).within(1min))
            .per(book_side, level)
            .skip_past_match()
            .then([&out](const auto& m) { out.add(m.time(), m[gone].front().id, m[back].back().id); });
    });
}

}  // namespace patterns
