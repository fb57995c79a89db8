// A reminder every second while an order stays open: every, under a choice of two guards.
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainStillOpen {
    std::unordered_map<std::uint64_t, Order> open;
    Timers<std::uint64_t> timers;

    void advance(timestamp now, digest& out) {
        while (!timers.empty() && timers.top().due <= now) {
            const auto [due, number] = timers.top();
            timers.pop();
            const auto found = open.find(number);
            if (found == open.end()) continue;
            if (due - found->second.time >= 10s) {
                open.erase(found);
            } else {
                out.add(due, number);
                timers.push({due + 1s, number});
            }
        }
    }
    void on(const Order& next, digest&) {
        open.emplace(next.id, next);
        timers.push({next.time + 1s, next.id});
    }
    void on(const auto& ending, digest&) { open.erase(ending.id); }
};

}  // namespace

race still_open() {
    return race_on<PlainStillOpen>(flow_of<Order, Done, Cancel>(), [](digest& out) {
        return rule("still open",
                    sequence(order, every(after(1s))).unless(any_of(event<Done, "done">, cancel)).within(10s))
            .per(id)
            .then([&out](const auto& m) { out.add(m.time(), m[order].id); });
    });
}

}  // namespace patterns
