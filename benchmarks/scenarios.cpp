// stat_arb against a plain version, and what the number of instances does to the cost of an event.
#include <random>

#include "../examples/pairs.hpp"
#include "duel.hpp"
#include "plain_pairs.hpp"

using namespace pairs;

namespace {

struct by_time {
    auto operator()(const Pair& p) const { return p.window; }
};

struct by_count {
    int operator()(const Pair& p) const { return static_cast<int>(p.window / 1s); }
};

template <class WindowOf>
auto strategy_over() {
    return scenario<Pair, Book>("pairs", [](const Pair& p, Book& book) { return trade_over(WindowOf{}(p), p, book); })
        .route(tick[symbol], param<&Pair::first>, param<&Pair::second>);
}

// With `own_windows` no two instances have a view in common.
template <class WindowOf>
void race_stat_arb(std::string_view name, Market shape, bool own_windows = false) {
    const std::vector<Tick> ticks = feed(1'600'000 / shape.partners / 2, shape);
    auto all = universe(shape);
    for (std::size_t i = 0; own_windows && i < all.size(); ++i) all[i].second.window = 30s + i % 80 * 1s;
    duel::race(
        name, ticks.size(),
        [&] {
            plain::Desk<WindowOf> desk;
            for (const auto& [called, pair] : all) desk.create(called, pair);
            for (const Tick& each : ticks) desk.on(each);
            return desk.totals();
        },
        [&] {
            const auto pairs = strategy_over<WindowOf>();
            engine detector{pairs};
            for (const auto& [called, pair] : all) detector[pairs].create(called, pair);
            for (const Tick& each : ticks) detector.push(each);
            std::pair<int, double> totals;
            detector[pairs].for_each([&](const auto&, const Pair&, const Book& book) {
                totals = {totals.first + book.trades, totals.second + book.profit};
            });
            return totals;
        });
}

Symbol numbered(std::size_t number) {
    const std::string name = std::to_string(number);
    return {name.data(), name.size()};
}

// Each instance has two symbols of its own, so each tick concerns one. The ticks are spread over `active` of them.
void scale(std::string_view what, const auto& pairs, std::size_t instances, std::size_t active) {
    std::vector<std::pair<std::string, Pair>> all;
    all.reserve(instances);
    for (std::size_t i = 0; i < instances; ++i)
        all.emplace_back(std::to_string(i), Pair{numbered(2 * i), numbered(2 * i + 1)});
    std::vector<Tick> ticks = feed(500'000);
    std::mt19937 random{1};
    for (Tick& each : ticks)
        each = {each.time, numbered(random() % active * (instances / active) * 2 + random() % 2), each.cents};

    engine detector{pairs};
    const auto desk = detector[pairs];
    duel::stopwatch creating{instances};
    duel::stopwatch pushing{ticks.size()};
    duel::stopwatch removing{instances};
    for (int pass = 0; pass < 3; ++pass) {
        creating.time([&] {
            for (const auto& [name, pair] : all) desk.create(name, pair);
            return 0;
        });
        pushing.time([&] { return detector.push(ticks), 0; });
        const auto played = ticks.back().time - ticks.front().time;
        for (Tick& each : ticks) each.time += played;
        removing.time([&] {
            for (const auto& [name, pair] : all) desk.remove(name);
            return 0;
        });
    }
    fmt::print("{:<10}{:>10}{:>10}{:>10.1f}{:>10.1f}{:>10.1f}\n", what, instances, active, pushing.nanoseconds(),
               creating.nanoseconds(), removing.nanoseconds());
}

}  // namespace

int main() {
    duel::heading("scenarios, per tick");
    race_stat_arb<by_time>("stat_arb: 1,600 pairs of 200 stocks", {});
    race_stat_arb<by_time>("  of 800 stocks", {100, 8, 2});
    race_stat_arb<by_time>("  each with its own window", {}, true);
    race_stat_arb<by_count>("  with windows of 60 ticks", {});
    race_stat_arb<by_time>("  16 pairs of 8 stocks", {1, 8, 2});
    fmt::print("\n{:<10}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "", "instances", "active", "tick ns", "create ns",
               "remove ns");
    const auto rises =
        scenario<Pair>("rises", [](const Pair& p) {
            return rule("rise", sequence(apart, together.where(together[cents] > (1 + p.entry) * apart[cents]))
                                    .within(p.patience))
                .global()
                .one_at_a_time();
        }).route(tick[symbol], param<&Pair::first>, param<&Pair::second>);
    for (const auto& [instances, active] : {std::pair{100U, 100U}, {100'000U, 100U}, {100'000U, 100'000U}}) {
        scale("a rise", rises, instances, active);
        scale("stat_arb", strategy_over<by_time>(), instances, active);
    }
}
