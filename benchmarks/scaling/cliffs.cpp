// Inputs at which an engine might fall off a cliff. The cost of an item should stay level as their size grows.
#include <fmt/format.h>

#include "stream.hpp"

namespace {

using namespace scaling;

std::int64_t scattered(std::int64_t turn) {
    return static_cast<std::int64_t>(detail::scramble(static_cast<std::uint64_t>(turn)) >> 1U);
}

// Runs a job once, and reports the time and the heap that each of its items took.
void time_items(benchmark::State& state, std::int64_t items, const auto& job) {
    const double heap = heap_bytes();
    for ([[maybe_unused]] auto pass : state) job();
    const auto count = static_cast<double>(items);
    state.counters["per item"] = {count, benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
    state.counters["bytes per item"] = (heap_bytes() - heap) / count;
}

using key_maker = std::int64_t (*)(std::int64_t);

// Opens `size` attempts at one instant, and then lets all their deadlines come at another.
void open_and_time_out(benchmark::State& state, key_maker key_of) {
    key_of(state.range(0));  // it may have a table to fill
    engine detector{unanswered("r", 1s)};
    time_items(state, state.range(0), [&] {
        for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(A{{}, key_of(i), 0});
        detector.advance_to(timestamp{1s});
    });
}

// Keys that the first multiplier sends to one bucket.
std::int64_t colliding(std::int64_t i) {
    constexpr std::uint64_t inverse = 0xf1de83e19937733d;
    static_assert(inverse * detail::golden_ratio == 1);
    static std::vector<std::int64_t> keys;
    for (static std::uint64_t product = 0; std::ssize(keys) <= i; ++product) {
        if (product * inverse >> 58U == 0) keys.push_back(static_cast<std::int64_t>(product * inverse << 6U));
    }
    return keys[static_cast<std::size_t>(i)];
}

// A later burst should take no more memory.
void a_second_burst(benchmark::State& state) {
    engine detector{unanswered("r", 1s)};
    const auto burst = [&](timestamp start, std::int64_t first) {
        for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(A{start, first + i, 0});
        detector.advance_to(start + 1s);
    };
    burst({}, 0);
    time_items(state, state.range(0), [&] { burst(timestamp{1h}, state.range(0)); });
}

void after_a_burst(benchmark::State& state) {
    engine detector{unanswered("r", 1s)};
    for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(A{{}, scattered(i), 0});
    constexpr std::int64_t turns = 500'000;
    const auto take_turns = [&](std::int64_t first) {
        for (std::int64_t turn = first; turn < first + turns; ++turn) {
            detector.push(A{time_of_turn(turn), scattered(turn), 0});
            detector.push(B{time_of_turn(turn), scattered(turn - 20), 0});
        }
    };
    take_turns(0);
    time_items(state, turns, [&] { take_turns(turns); });
}

auto counting(std::int64_t count, std::chrono::milliseconds span) {
    return rule("r", count_in_window(count, span, a)).per(n);
}

void a_long_window(benchmark::State& state) {
    engine detector{counting(state.range(0), 2ms * state.range(0))};
    time_items(state, 4 * state.range(0), [&] {
        for (std::int64_t turn = 0; turn < 4 * state.range(0); ++turn) detector.push(A{time_of_turn(turn), 0, 0});
    });
}

// Twice as many attempts would open as the rule may have.
void at_the_limit(benchmark::State& state) {
    engine detector{counting(3, 2ms * state.range(0)).limit(state.range(0))};
    detector.on_error([](const error&) {});
    time_items(state, 4 * state.range(0), [&] {
        for (std::int64_t turn = 0; turn < 4 * state.range(0); ++turn) detector.push(A{time_of_turn(turn), turn, 0});
    });
}

// Requests are answered in no order, and then queue by age for a last step.
void queueing_out_of_order(benchmark::State& state) {
    engine detector{rule("r", sequence(a, b.where(b[n] == a[n]), c)).global().oldest_first()};
    const std::int64_t size = state.range(0);
    time_items(state, size, [&] {
        for (std::int64_t i = 0; i < size; ++i) detector.push(A{{}, i, 0});
        for (std::int64_t i = 0; i < size; ++i) detector.push(B{{}, i * 7919 % size, 0});
        for (std::int64_t i = 0; i < size; ++i) detector.push(C{});
    });
}

// Each answer fits every request, and the oldest takes it.
void pairing_equal_values(benchmark::State& state) {
    engine detector{rule("r", sequence(a, b.where(b[n] == a[n]), c)).global().oldest_first()};
    time_items(state, state.range(0), [&] {
        for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(A{});
        for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(B{});
    });
}

// Each turn has an event and a deadline for one rule. The others hear another type, and each has an attempt waiting.
auto bystander(std::size_t number) { return rule(fmt::format("{}", number), sequence(c, after(24h))).global(); }

void among_bystanders(benchmark::State& state, auto& detector) {
    constexpr std::int64_t turns = 200'000;
    detector.push(C{});
    time_items(state, turns, [&] {
        for (std::int64_t turn = 0; turn < turns; ++turn) detector.push(A{time_of_turn(turn), turn, 0});
    });
}

void rules_in_any_engine(benchmark::State& state) {
    any_engine<A, B, C> detector{unanswered("r", 10ms)};
    while (std::cmp_less(detector.size(), state.range(0))) detector.add(bystander(detector.size()));
    among_bystanders(state, detector);
}

template <std::size_t... Others>
void rules_in_engine(benchmark::State& state, std::index_sequence<Others...>) {
    engine detector{unanswered("r", 10ms), bystander(Others)...};
    among_bystanders(state, detector);
}

void add_cliff(const char* name, auto run, std::int64_t least, std::int64_t largest) {
    benchmark::RegisterBenchmark(fmt::format("cliff: {}", name).c_str(), run)
        ->RangeMultiplier(10)
        ->Range(least, largest)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
}

void add_keys(const char* name, key_maker key_of, std::int64_t largest = 1'000'000) {
    add_cliff(name, [key_of](auto& state) { open_and_time_out(state, key_of); }, largest / 100, largest);
}

[[maybe_unused]] const bool cliffs_added = [] {
    add_keys("one instant, keys in sequence", [](std::int64_t i) { return i; }, 10'000'000);
    add_keys("one hot key", [](std::int64_t) { return std::int64_t{7}; });
    add_keys("scattered keys", scattered);
    add_keys("multiples of 2^12", [](std::int64_t i) { return i << 12; });
    add_keys("multiples of 2^40", [](std::int64_t i) { return i << 40; });
    add_keys("colliding keys", colliding);
    add_cliff("a second burst", a_second_burst, 10'000, 1'000'000);
    add_cliff("a window", a_long_window, 10'000, 1'000'000);
    add_cliff("after a burst", after_a_burst, 100, 1'000'000);
    add_cliff("at the limit", at_the_limit, 1000, 100'000);
    add_cliff("queueing out of order", queueing_out_of_order, 10'000, 1'000'000);
    add_cliff("pairing equal values", pairing_equal_values, 1000, 100'000);
    add_cliff("rules in any_engine", rules_in_any_engine, 1, 1000);
    add_cliff("rules in engine", [](auto& state) { rules_in_engine(state, std::make_index_sequence<99>{}); }, 100, 100);
    return true;
}();

}  // namespace
