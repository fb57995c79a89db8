// The high, low and volume of each symbol in each second: batches, under a text key.
#include <algorithm>
#include <bit>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainBars {
    struct Bar {
        double high, low;
        std::int64_t volume;
    };
    std::unordered_map<std::string, Bar> open;
    timestamp closes;

    void advance(timestamp now, digest& out) {
        if (now < closes) return;
        for (const auto& [name, bar] : open)
            out.add(closes, std::bit_cast<std::uint64_t>(bar.high - bar.low), static_cast<std::uint64_t>(bar.volume));
        open.clear();
        closes = std::chrono::floor<std::chrono::seconds>(now) + 1s;
    }
    void on(const Trade& next, digest&) {
        Bar& bar = open.try_emplace(text_of(next.symbol), Bar{next.price, next.price, 0}).first->second;
        bar = {std::max(bar.high, next.price), std::min(bar.low, next.price), bar.volume + next.qty};
    }
};

}  // namespace

race bars() {
    return race_on<PlainBars>(flow_of<Trade>(), [](digest& out) {
        static constexpr auto second = view(trade).batch(1s);
        return rule("bars", end_of(second)).per(symbol).then([&out](const auto& m) {
            out.add(m.time(), std::bit_cast<std::uint64_t>(m[second.max(price) - second.min(price)]),
                    static_cast<std::uint64_t>(m[second.sum(qty)]));
        });
    });
}

}  // namespace patterns
