// The sequencer beside a std::priority_queue that releases events by the same rule.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <queue>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>
#include <vigil/live.hpp>

#include "../duel.hpp"
#include "../market.hpp"
#include "measures.hpp"

namespace {

using namespace std::chrono_literals;
using market::Tick;
using std::chrono::nanoseconds;
using vigil::timestamp;

// Events are a microsecond apart. Each source lags the one before, and one event in twenty is delayed at its source.
struct scenario {
    std::uint32_t sources;
    nanoseconds lag;
    nanoseconds disorder;
    std::uint32_t events = 1'000'000;
};

std::vector<Tick> arrivals_of(const scenario& given) {
    std::mt19937 random{1};
    std::vector<std::pair<timestamp, Tick>> timed;
    for (std::uint32_t i = 0; i < given.events; ++i) {
        const Tick tick{timestamp{1s + i * 1us}, i, static_cast<std::uint32_t>(random() % given.sources), 100, 1};
        const nanoseconds delay = random() % 20 == 0 ? given.disorder * static_cast<int>(random() % 100) / 100 : 0ns;
        timed.emplace_back(tick.time + tick.symbol * given.lag + delay, tick);
    }
    std::ranges::sort(timed, {}, [](const auto& each) { return std::pair{each.first, each.second.seq}; });
    std::vector<Tick> ticks(timed.size());
    std::ranges::transform(timed, ticks.begin(), &decltype(timed)::value_type::second);
    return ticks;
}

struct digest {
    std::uint64_t value = 0;

    void push(const Tick& tick, timestamp = {}) { value = value * 31 + tick.seq; }
    static void advance_to(timestamp) {}
    static std::optional<timestamp> next_deadline() { return {}; }
};

// It looks for events to release once in each batch. The race is against the better of two sizes.
template <std::size_t Batch>
std::uint64_t merge_by_hand(const std::vector<Tick>& ticks, const scenario& given) {
    const auto is_later = [](const Tick& a, const Tick& b) { return a.time > b.time; };
    std::priority_queue<Tick, std::vector<Tick>, decltype(is_later)> held;
    std::vector<timestamp> newest(given.sources);
    digest out;
    const auto release_until = [&](timestamp limit) {
        for (; !held.empty() && held.top().time <= limit; held.pop()) out.push(held.top());
    };
    for (std::size_t count = 0; const Tick& tick : ticks) {
        held.push(tick);
        newest[tick.symbol] = std::max(newest[tick.symbol], tick.time);
        if (++count % Batch == 0) release_until(std::ranges::min(newest) - given.disorder);
    }
    release_until(timestamp::max());
    return out.value;
}

// It is polled as an event loop would, after each batch that it has read.
std::uint64_t merge_by_sequencer(const std::vector<Tick>& ticks, const scenario& given) {
    digest out;
    vigil::live::sequencer<Tick> feeds{out};
    std::vector<vigil::live::sequencer<Tick>::source> sources;
    sources.reserve(given.sources);
    for (std::uint32_t i = 0; i < given.sources; ++i) sources.push_back(feeds.add_source({.disorder = given.disorder}));
    for (std::size_t count = 0; const Tick& tick : ticks) {
        sources[tick.symbol].push(tick);
        if (++count % 256 == 0) feeds.poll();
    }
    feeds.finish();
    return out.value;
}

void race(const scenario& given) {
    const std::vector<Tick> ticks = arrivals_of(given);
    duel::stopwatch at_once{ticks.size()};
    duel::stopwatch in_batches{ticks.size()};
    duel::stopwatch sequencer{ticks.size()};
    for (int pass = 0; pass < duel::passes; ++pass) {
        const std::uint64_t order = sequencer.time([&] { return merge_by_sequencer(ticks, given); });
        if (at_once.time([&] { return merge_by_hand<1>(ticks, given); }) != order ||
            in_batches.time([&] { return merge_by_hand<64>(ticks, given); }) != order) {
            throw std::logic_error{"the sequencer and the heap give different orders"};
        }
    }
    const double heap = std::min(at_once.nanoseconds(), in_batches.nanoseconds());
    fmt::print("{:>7}{:>8}{:>13}{:>10}{:>9.1f}{:>14.1f}{:>7.2f}x\n", given.sources, given.lag / 1us,
               given.disorder / 1us, given.events, heap, sequencer.nanoseconds(), heap / sequencer.nanoseconds());
}

}  // namespace

void time_sequencer() {
    fmt::print("sources  lag us  disorder us    events  heap ns  sequencer ns   ratio\n");
    for (const scenario& given :
         {scenario{1, 0us, 20us}, scenario{2, 10us, 0us}, scenario{1, 0us, 1000us}, scenario{2, 1000us, 0us},
          scenario{2, 1000us, 20us}, scenario{4, 100us, 20us}, scenario{4, 100us, 20us, 10'000},
          scenario{4, 5000us, 20us}, scenario{16, 100us, 20us}}) {
        race(given);
    }
}
