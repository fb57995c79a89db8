// News about a stock, and then a 5% rise over the next tick's price, all within five minutes.
#include <map>
#include <string>
#include <vigil/vigil.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

struct News {
    timestamp time;
    std::string symbol;
    std::string headline;
};

struct Tick {
    timestamp time;
    std::string symbol;
    double price;
};

constexpr auto news = event<News, "news">;
constexpr auto base = event<Tick, "base">;
constexpr auto jump = event<Tick, "jump">;
constexpr auto symbol = field<&News::symbol, &Tick::symbol>;
constexpr auto price = field<&Tick::price>;

int main() {
    engine detector{rule("news jump", sequence(news, base, jump.where(jump[price] >= 1.05 * base[price])).within(5min))
                        .per(symbol)
                        .then([](const auto& m) {
                            fmt::print("{}  {} rose from {:.2f} to {:.2f} after \"{}\"\n", market::clock(m.time()),
                                       m.key(), m[base].price, m[jump].price, m[news].headline);
                        })
                        .otherwise([](const auto& m) {
                            fmt::print("{}  {} shrugged off \"{}\"\n", market::clock(m.time()), m.key(),
                                       m[news].headline);
                        })};

    market::dice dice;
    std::map<std::string, double> prices{{"ACME", 40}, {"BOLT", 120}};
    for (auto elapsed = 0s; elapsed < 15min; ++elapsed) {
        const timestamp now = market::open + elapsed;
        if (elapsed == 2min) detector.push(News{now, "ACME", "Acme receives a takeover bid"});
        if (elapsed == 3min) detector.push(News{now, "BOLT", "Bolt moves its head office"});
        if (elapsed > 2min && elapsed < 4min) prices["ACME"] += 0.03;
        for (auto& [name, level] : prices) detector.push(Tick{now, name, level += dice.between(-2, 2) * 0.01});
    }
}
