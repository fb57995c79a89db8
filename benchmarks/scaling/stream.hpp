// What the scaling benchmarks share. Each runs at sizes ten times apart, and its time is for one turn of its stream.
#pragma once

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vigil/vigil.hpp>

namespace scaling {

using namespace vigil;
using namespace std::chrono_literals;

template <char Letter>
struct Event {
    timestamp time;
    std::int64_t n;
    double x;
};
using A = Event<'A'>;
using B = Event<'B'>;
using C = Event<'C'>;

inline constexpr auto a = event<A, "a">;
inline constexpr auto b = event<B, "b">;
inline constexpr auto c = event<C, "c">;
inline constexpr auto n = field<&A::n, &B::n, &C::n>;
inline constexpr auto x = field<&A::x, &B::x, &C::x>;

inline double heap_bytes() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }

inline timestamp time_of_turn(std::int64_t turn) { return timestamp{turn * 1ms}; }

inline double noise(std::int64_t turn) {
    return static_cast<double>(static_cast<std::uint64_t>(turn) * 2'654'435'761U % 1'000'003);
}

inline auto unanswered(std::string name, std::chrono::milliseconds patience) {
    return rule(std::move(name), sequence(a, not_within(patience, b))).per(n);
}

// Each millisecond brings an A, and a B that answers the A of `size` turns ago, so `size` attempts stay pending.
void run_turns(benchmark::State& state, const auto& rule) {
    const std::int64_t size = state.range(0);
    std::int64_t matches = 0;
    engine detector{rule.then([&](const auto&) { ++matches; })};
    std::int64_t turn = 0;
    const auto take_turn = [&] {
        ++turn;
        detector.push(A{time_of_turn(turn), turn, noise(turn)});
        detector.push(B{time_of_turn(turn), turn - size, noise(turn + 1)});
    };
    for (std::int64_t warming = 0; warming < 3 * size; ++warming) take_turn();
    for ([[maybe_unused]] auto pass : state) take_turn();
    state.counters["pending"] = static_cast<double>(detector.pending_attempts());
    state.counters["matches/turn"] = static_cast<double>(matches) / static_cast<double>(turn);
}

inline void add(const char* name, void (*run)(benchmark::State&), std::int64_t largest = 100'000) {
    benchmark::RegisterBenchmark(name, run)->RangeMultiplier(10)->Range(1000, largest)->MinTime(0.1);
}

}  // namespace scaling
