// The trades of the half second after each fill: collect, under a text key.
#include <deque>
#include <unordered_map>
#include <vector>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainMarkout {
    struct Attempt {
        Fill first;
        std::vector<Trade> trades;
    };
    std::unordered_map<std::string, std::deque<Attempt>> attempts;
    Timers<std::string> timers;

    void advance(timestamp now, digest& out) {
        for (; !timers.empty() && timers.top().due <= now; timers.pop()) {
            std::deque<Attempt>& pending = attempts[timers.top().key];
            out.add(timers.top().due, pending.front().first.id, pending.front().trades.size());
            pending.pop_front();
        }
    }
    void on(const Fill& next, digest&) {
        attempts[text_of(next.symbol)].push_back({next, {}});
        timers.push({next.time + 500ms, text_of(next.symbol)});
    }
    void on(const Trade& next, digest&) {
        for (Attempt& each : attempts[text_of(next.symbol)]) each.trades.push_back(next);
    }
};

}  // namespace

race markout() {
    return race_on<PlainMarkout>(flow_of<Fill, Trade>(), [](digest& out) {
        return rule("markout", sequence(fill, collect(500ms, trade))).per(symbol).then([&out](const auto& m) {
            out.add(m.time(), m[fill].id, m[trade].size());
        });
    });
}

}  // namespace patterns
