// One-minute bars with VWAP, emitted as events, and a breakout rule on those bars.
#include <vigil/vigil.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

using Symbol = std::array<char, 8>;

struct Tick {
    timestamp time;
    Symbol symbol;
    double price;
    int qty;
};

struct Bar {
    timestamp time;
    Symbol symbol;
    double open, high, low, close, vwap;
    std::int64_t volume;
};

constexpr auto tick = event<Tick, "tick">;
constexpr auto bar = event<Bar, "bar">;
constexpr auto symbol = field<&Tick::symbol, &Bar::symbol>;
constexpr auto price = field<&Tick::price>;
constexpr auto qty = field<&Tick::qty>;
constexpr auto high = field<&Bar::high>;
constexpr auto closing = field<&Bar::close>;
constexpr auto volume = field<&Bar::volume>;

constexpr auto minute = view(tick).batch(1min);
constexpr auto before = view(bar).last(5).earlier();

int main() {
    auto bars = rule("bars", end_of(minute)).per(symbol).emit([](const auto& m) {
        return Bar{m.time(),
                   m.key(),
                   m[minute.first(price)],
                   m[minute.max(price)],
                   m[minute.min(price)],
                   m[minute.last(price)],
                   m[minute.weighted_mean(price, qty)],
                   m[minute.sum(qty)]};
    });

    auto chart = rule("chart", bar).per(symbol).then([](const auto& m) {
        const Bar& b = m[bar];
        fmt::print("{}  {}  open {:.2f}  high {:.2f}  low {:.2f}  close {:.2f}  vwap {:.3f}  volume {}\n",
                   market::clock(b.time), m.key(), b.open, b.high, b.low, b.close, b.vwap, b.volume);
    });

    auto breakout = rule("breakout", bar.where(before.count() == 5 && bar[closing] > before.max(high) &&
                                               bar[volume] > 2 * before.mean(volume)))
                        .per(symbol)
                        .then([](const auto& m) {
                            fmt::print("{}  {}  breaks out above {:.2f} on heavy volume\n", market::clock(m.time()),
                                       m.key(), m[before.max(high)]);
                        });

    engine detector{bars, chart, breakout};

    market::dice dice;
    int cents = 5000;
    for (auto elapsed = 0s; elapsed < 8min; ++elapsed) {
        const bool rally = elapsed >= 6min && elapsed < 7min;
        cents += dice.between(-2, rally ? 4 : 2);
        detector.push(Tick{market::open + elapsed, {"ACME"}, cents / 100.0, dice.between(1, rally ? 30 : 9) * 100});
    }
    detector.advance_to(market::open + 8min);
}
