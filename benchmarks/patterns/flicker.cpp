// On Nasdaq: an order is pulled within a second, untraded, and comes back at once with its size at another price.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainFlicker {
    struct Pulled {
        Added order;
        timestamp deadline;
    };
    std::unordered_map<std::uint64_t, Added> fresh;
    Timers<std::uint64_t> timers;
    std::unordered_map<Side, std::vector<Pulled>> pulled;

    void advance(timestamp now, digest&) {
        for (; !timers.empty() && timers.top().due <= now; timers.pop()) fresh.erase(timers.top().key);
    }
    void on(const Added& next, digest& out) {
        std::erase_if(pulled[next.side], [&](const Pulled& each) {
            if (next.time >= each.deadline) return true;
            if (next.size != each.order.size || next.price == each.order.price) return false;
            out.add(next.time, each.order.id, next.id);
            return true;
        });
        fresh.emplace(next.id, next);
        timers.push({next.time + 1s, next.id});
    }
    void on(const Deleted& next, digest&) {
        const auto found = fresh.find(next.id);
        if (found == fresh.end()) return;
        pulled[next.side].push_back({found->second, next.time + 100ms});
        fresh.erase(found);
    }
    void on(const Executed& next, digest&) { fresh.erase(next.id); }
};

}  // namespace

race flicker() {
    static constexpr auto deleted = event<Deleted, "deleted">;
    static constexpr auto again = event<Added, "again">;
    static constexpr auto number = field<&BookMessage::id>;
    return race_on<PlainFlicker>(nasdaq_book(), [](digest& out) {
        return rule("flicker",
                    sequence(added,
                             deleted.where(added[number] == deleted[number])
                                 .within(1s)
                                 .unless(executed.where(added[number] == executed[number])),
                             again.where(again[level] != added[level] && again[shares] == added[shares]).within(100ms)))
            .per(book_side)
            .then([&out](const auto& m) { out.add(m.time(), m[added].id, m[again].id); });
    });
}

}  // namespace patterns
