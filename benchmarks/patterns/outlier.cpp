// A trade four standard deviations from the hundred before it: floating aggregates under a text key.
#include <cmath>
#include <deque>
#include <unordered_map>

#include "workload.hpp"

namespace patterns {
namespace {

struct PlainOutlier {
    struct Window {
        std::deque<double> prices;
        double sum = 0;
        double squares = 0;
    };
    std::unordered_map<std::string, Window> windows;

    void on(const Trade& next, digest& out) {
        auto& [prices, sum, squares] = windows[text_of(next.symbol)];
        if (const auto size = static_cast<double>(prices.size()); size >= 20) {
            const double mean = sum / size;
            if (std::abs(next.price - mean) > 4 * std::sqrt((squares - sum * mean) / (size - 1)))
                out.add(next.time, next.id);
        }
        prices.push_back(next.price);
        sum += next.price;
        squares += next.price * next.price;
        if (prices.size() <= 100) return;
        sum -= prices.front();
        squares -= prices.front() * prices.front();
        prices.pop_front();
    }
};

}  // namespace

race outlier() {
    return race_on<PlainOutlier>(flow_of<Trade>(), [](digest& out) {
        constexpr auto usual = view(trade).last(100).earlier();
        return rule("outlier",
                    trade.where(usual.count() >= 20 && abs(trade[price] - usual.mean(price)) > 4 * usual.stddev(price)))
            .per(symbol)
            .then([&out](const auto& m) { out.add(m.time(), m[trade].id); });
    });
}

}  // namespace patterns
