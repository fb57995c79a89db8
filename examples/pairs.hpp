// A pairs strategy as a scenario, and a made-up feed for it.
#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <string>
#include <vector>
#include <vigil/scenario.hpp>

#include "market.hpp"

namespace pairs {

using namespace vigil;
using namespace std::chrono_literals;

using Symbol = fixed_text<8>;

struct Tick {
    timestamp time;
    Symbol symbol;
    std::int64_t cents = 0;
};

struct Pair {
    Symbol first;
    Symbol second;
    std::chrono::seconds window = 60s;
    double entry = 0.004;  // how far the two must be apart, each against its own mean
    double exit = 0.001;
    std::chrono::seconds patience = 30s;
};
BOOST_DESCRIBE_STRUCT(Pair, (), (first, second, window, entry, exit, patience))

// Short of the dear one and long of the cheap one, for a thousand dollars each.
struct Book {
    double side = 0;
    double first_at_entry = 1;
    double second_at_entry = 1;
    double profit = 0;
    int trades = 0;

    void enter(double gap, std::int64_t first, std::int64_t second) {
        side = gap > 0 ? -1 : 1;
        first_at_entry = static_cast<double>(first);
        second_at_entry = static_cast<double>(second);
    }

    void leave(std::int64_t first, std::int64_t second) {
        profit +=
            1000 * side * (static_cast<double>(first) / first_at_entry - static_cast<double>(second) / second_at_entry);
        ++trades;
    }
};

inline constexpr auto tick = event<Tick, "tick">;
inline constexpr auto apart = event<Tick, "apart">;
inline constexpr auto together = event<Tick, "together">;
inline constexpr auto first_leg = event<Tick, "first">;
inline constexpr auto second_leg = event<Tick, "second">;
inline constexpr auto symbol = field<&Tick::symbol>;
inline constexpr auto cents = field<&Tick::cents>;

// A position is closed at the latest prices when the two come together, or when patience runs out.
auto trade_over(auto window, const Pair& p, Book& book) {
    const auto one = first_leg.where(first_leg[symbol] == p.first);
    const auto other = second_leg.where(second_leg[symbol] == p.second);
    const auto a = view(one).latest()[cents];
    const auto b = view(other).latest()[cents];
    const auto gap = a / view(one).last(window).mean(cents) - b / view(other).last(window).mean(cents);
    const auto leave = [a, b, &book](const auto& m) { book.leave(m[a], m[b]); };

    return rule("trade",
                sequence(apart.where(abs(gap) > p.entry), together.where(abs(gap) < p.exit).within(p.patience)))
        .global()
        .one_at_a_time()
        .warn_at(together, [gap, a, b, &book](const auto& m) { book.enter(m[gap], m[a], m[b]); })
        .then(leave)
        .otherwise(leave);
}

inline auto strategy() {
    return scenario<Pair, Book>("pairs", [](const Pair& p, Book& book) { return trade_over(p.window, p, book); })
        .route(tick[symbol], param<&Pair::first>, param<&Pair::second>)
        .require(param<&Pair::first> != param<&Pair::second>)
        .require(param<&Pair::window> >= 5s && param<&Pair::window> <= 1h)
        .require(param<&Pair::exit> > 0 && param<&Pair::exit> < param<&Pair::entry>);
}

struct Market {
    int sectors = 10;
    int stocks = 20;   // in a sector
    int partners = 8;  // the stocks after it with which each is paired
};

inline Symbol stock(int sector, int number) {
    const std::string name = fmt::format("S{}{}", sector, static_cast<char>('A' + number));
    return {name.data(), name.size()};
}

inline std::vector<std::pair<std::string, Pair>> universe(Market shape = {}) {
    std::vector<std::pair<std::string, Pair>> all;
    for (int sector = 0; sector < shape.sectors; ++sector) {
        for (int i = 0; i < shape.stocks * shape.partners; ++i) {
            const int first = i / shape.partners;
            const Pair pair{stock(sector, first), stock(sector, (first + 1 + i % shape.partners) % shape.stocks)};
            all.emplace_back(fmt::format("{}/{}", pair.first, pair.second), pair);
        }
    }
    return all;
}

// Each stock ticks about once a second. A sector wanders, and its stocks stray from it and drift back.
inline std::vector<Tick> feed(int ticks, Market shape = {}) {
    const int stocks = shape.sectors * shape.stocks;
    market::dice dice;
    std::vector<int> level(static_cast<std::size_t>(shape.sectors), 10'000);
    std::vector<int> stray(static_cast<std::size_t>(stocks));
    std::vector<Tick> all;
    for (int i = 0; i < ticks; ++i) {
        const int which = dice.between(0, stocks - 1);
        int& own = stray[static_cast<std::size_t>(which)];
        own = own * 9 / 10 + dice.between(-12, 12);
        const int base = level[static_cast<std::size_t>(which / shape.stocks)] += dice.between(-1, 1);
        all.push_back(
            {market::open + i * 1'000'000us / stocks, stock(which / shape.stocks, which % shape.stocks), base + own});
    }
    return all;
}

}  // namespace pairs
