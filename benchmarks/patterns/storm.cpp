// One alert for a whole burst of cancels, once it has ended: a repetition that opens its rule.
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainStorm {
    std::unordered_map<std::uint32_t, std::vector<Cancel>> bursts;
    Timers<std::uint32_t> timers;

    void advance(timestamp now, digest& out) {
        for (; !timers.empty() && timers.top().due <= now; timers.pop()) {
            const auto found = bursts.find(timers.top().key);
            if (found == bursts.end() || found->second.back().time + 100ms != timers.top().due) continue;
            if (found->second.size() >= 10) out.add(timers.top().due, found->second.front().id, found->second.size());
            bursts.erase(found);
        }
    }
    void on(const Cancel& next, digest&) {
        bursts[next.trader].push_back(next);
        timers.push({next.time + 100ms, next.trader});
    }
};

}  // namespace

race storm() {
    return race_on<PlainStorm>(flow_of<Cancel>(), [](digest& out) {
        return rule("storm", sequence(repeat(cancel.within(100ms)).at_least(10), after(100ms)))
            .per(trader)
            .skip_past_match()
            .then([&out](const auto& m) { out.add(m.time(), m[cancel].front().id, m[cancel].size()); });
    });
}

}  // namespace patterns
