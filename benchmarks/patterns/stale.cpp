// An order is neither traded nor pulled within two seconds: a failure, with a choice of replies.
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainStale {
    std::unordered_map<std::uint64_t, Order> open;
    Timers<std::uint64_t> timers;

    void advance(timestamp now, digest& out) {
        for (; !timers.empty() && timers.top().due <= now; timers.pop()) {
            const auto found = open.find(timers.top().key);
            if (found == open.end()) continue;
            out.add(timers.top().due, found->first, found->second.trader);
            open.erase(found);
        }
    }
    void on(const Order& next, digest&) {
        open.emplace(next.id, next);
        timers.push({next.time + 2s, next.id});
    }
    void on(const OrderMessage& reply, digest&) { open.erase(reply.id); }
};

}  // namespace

race stale() {
    return race_on<PlainStale>(flow_of<Order, Cancel, Fill>(), [](digest& out) {
        return rule("stale", sequence(order, any_of(fill, cancel)).within(2s)).per(id).otherwise([&out](const auto& m) {
            out.add(m.time(), m[order].id, m[order].trader);
        });
    });
}

}  // namespace patterns
