// Two shards against one engine: stat_arb, and what the work in an event and the number of callbacks do to the gain.
#include <cmath>
#include <span>
#include <vigil/live/shards.hpp>

#include "../examples/pairs.hpp"
#include "duel.hpp"

using namespace pairs;

namespace {

// Both sides go on from pass to pass, so that neither pays for starting. `digest` sums up what one has found.
void race(std::string_view name, const std::vector<Tick>& ticks, auto& one, auto& two, const auto& push,
          const auto& digest) {
    const std::size_t length = ticks.size() / duel::passes;
    duel::stopwatch alone{length};
    duel::stopwatch sharded{length};
    for (std::size_t pass = 0; pass < duel::passes; ++pass) {
        const auto some = std::span{ticks}.subspan(pass * length, length);
        alone.time([&] { return push(one, some), 0; });
        sharded.time([&] { return push(two, some), two.flush(), 0; });
    }
    if (digest(one) != digest(two)) throw std::logic_error{fmt::format("{}: the results differ", name)};
    fmt::print("{:<52}{:>10.1f}{:>10.1f}{:>7.2f}x\n", name, alone.nanoseconds(), sharded.nanoseconds(),
               alone.nanoseconds() / sharded.nanoseconds());
}

constexpr auto as_range = [](auto& detector, std::span<const Tick> ticks) { detector.push(ticks); };
constexpr auto one_by_one = [](auto& detector, std::span<const Tick> ticks) {
    for (const Tick& each : ticks) detector.push(each);
};

void race_stat_arb(std::string_view name, const std::vector<Tick>& ticks, const live::shard_options& options,
                   bool is_self_contained, const auto& push) {
    const auto pairs = strategy();
    engine one{pairs};
    live::sharded_engine two{options, is_self_contained ? live::self_contained(pairs) : pairs};
    for (const auto& [called, pair] : universe()) one[pairs].create(called, pair);
    for (const auto& [called, pair] : universe()) two[pairs].create(called, pair);
    race(name, ticks, one, two, push, [&](auto& detector) {
        std::pair<int, double> totals;
        detector[pairs].for_each([&](const auto&, const Pair&, const Book& book) {
            totals = {totals.first + book.trades, totals.second + book.profit};
        });
        return totals;
    });
}

// A rule per symbol whose condition takes `steps` square roots, and matches one tick in `rarity`.
void race_rule(const std::vector<Tick>& ticks, int steps, std::int64_t rarity) {
    const auto is_odd = [=](const Tick& each) {
        auto value = static_cast<double>(each.cents);
        for (int step = 0; step < steps; ++step) value = std::sqrt(value + 2);
        return value > 0 && each.cents % rarity == 0;
    };
    const auto odd_ticks = [&](std::int64_t& sum) {
        return rule("odd", tick.where(is_odd)).per(symbol).then([&sum](const auto& m) { sum += m[tick].cents; });
    };
    struct alignas(128) padded {
        std::int64_t sum = 0;
    } by_one, by_two;
    engine one{odd_ticks(by_one.sum)};
    live::sharded_engine two{{}, odd_ticks(by_two.sum)};
    race(fmt::format("a rule, {} roots, 1 match in {}", steps, rarity), ticks, one, two, as_range,
         [&]<class Engine>(Engine&) { return std::is_same_v<Engine, decltype(one)> ? by_one.sum : by_two.sum; });
}

}  // namespace

int main() {
    const std::vector<Tick> ticks = feed(500'000);
    const std::vector<Tick> few{ticks.begin(), ticks.begin() + 100'000};

    fmt::print("{:<52}{:>10}{:>10}{:>8}\n", "per tick, on two shards", "engine ns", "shards ns", "ratio");
    race_stat_arb("stat_arb", ticks, {}, false, as_range);
    race_stat_arb("stat_arb, as_found", ticks, {.order = live::ordering::as_found}, false, as_range);
    race_stat_arb("stat_arb, self_contained", ticks, {}, true, as_range);
    race_stat_arb("stat_arb, self_contained, pushed singly", ticks, {}, true, one_by_one);
    race_stat_arb("stat_arb, self_contained, batches of 64", few, {.batch = 64}, true, one_by_one);
    race_stat_arb("stat_arb, self_contained, batches of 1", few, {.batch = 1}, true, one_by_one);
    for (const int steps : {0, 20, 60}) {
        for (const std::int64_t rarity : {1000, 10, 1}) race_rule(ticks, steps, rarity);
    }
}
