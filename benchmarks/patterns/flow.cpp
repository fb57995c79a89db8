#include "flow.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace patterns {
namespace {

class market {
public:
    market() {
        for (std::size_t i = 0; i < symbols; ++i) {
            Symbol& name = names_.emplace_back();
            for (std::size_t rest = 26 + i * 911, at = 0; rest != 0; rest /= 26)
                name.at(at++) = static_cast<char>('A' + rest % 26);
            cents_.push_back(2'000 + below(20'000));
        }
    }

    feed<Order, Cancel, Fill, Done, Trade> run() && {
        const timestamp open{std::chrono::sys_days{std::chrono::year{2024} / 3 / 20}};
        for (timestamp now = open; now < open + std::chrono::minutes{1}; now += delay(0.01, 1)) {
            below(2) == 0 ? add_order(now) : add_trade(now);
        }
        std::ranges::sort(events_, {}, [](const auto& each) {
            return std::visit([](const auto& event) { return event.time; }, each);
        });
        return std::move(events_);
    }

private:
    static constexpr std::size_t symbols = 500;
    static constexpr std::size_t traders = 2'000;

    double fraction() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }
    int below(int limit) { return static_cast<int>(fraction() * limit); }
    std::size_t skewed(std::size_t count) {
        return static_cast<std::size_t>(std::pow(fraction(), 2) * static_cast<double>(count));
    }
    std::chrono::nanoseconds delay(double least_ms, double most_ms) {
        return std::chrono::nanoseconds{std::llround(1e6 * least_ms * std::pow(most_ms / least_ms, fraction()))};
    }

    void add_trade(timestamp now) {
        const std::size_t symbol = skewed(symbols);
        cents_[symbol] += below(200) == 0 ? below(61) - 30 : below(5) - 2;
        events_.emplace_back(Trade{now, ++ids_, names_[symbol], cents_[symbol] / 100.0, 100 * (1 + below(10))});
    }

    // Each trader keeps to three symbols. Of ten orders, six are cancelled and nearly four are filled.
    void add_order(timestamp now) {
        const std::size_t trader = skewed(traders);
        const std::size_t symbol = (trader / 4 + static_cast<std::size_t>(below(3))) % symbols;
        OrderMessage message{now,
                             ++ids_,
                             names_[symbol],
                             (cents_[symbol] + below(7) - 3) / 100.0,
                             static_cast<std::uint32_t>(trader),
                             100 * (below(20) == 0 ? 50 + below(50) : 1 + below(10)),
                             500 + below(4'500),
                             below(2) == 0 ? Side::buy : Side::sell};
        events_.emplace_back(Order{message});
        const int fate = below(100);
        message.time += delay(1, 3'000);
        if (fate < 60) events_.emplace_back(Cancel{message});
        if (fate < 63) return;
        const int fills = 1 << below(3);
        message.qty /= fills;
        for (int i = 0; i < fills; ++i, message.time += delay(0.1, 200)) {
            if (below(100) != 0) events_.emplace_back(Fill{message});
        }
        events_.emplace_back(Done{message});
    }

    std::mt19937_64 random_{1};
    std::vector<Symbol> names_;
    std::vector<int> cents_;
    std::uint64_t ids_ = 0;
    feed<Order, Cancel, Fill, Done, Trade> events_;
};

}  // namespace

const feed<Order, Cancel, Fill, Done, Trade>& whole_flow() {
    static const auto events = market{}.run();
    return events;
}

}  // namespace patterns
