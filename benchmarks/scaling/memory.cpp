// Long runs that must end as they began.
#include <cmath>

#include "stream.hpp"

namespace {

using namespace scaling;

void report_heap(benchmark::State& state, const auto& take_turn) {
    std::int64_t turn = 0;
    for ([[maybe_unused]] auto pass : state) {
        take_turn(++turn);
        if (turn == state.max_iterations / 10) state.counters["heap at a tenth"] = heap_bytes();
    }
    state.counters["heap at the end"] = heap_bytes();
}

void orders_with_new_ids(benchmark::State& state) {
    engine detector{unanswered("unacked", 500ms)};
    report_heap(state, [&](std::int64_t turn) {
        detector.push(A{time_of_turn(turn), turn, 0});
        if (turn % 10 != 0) detector.push(B{time_of_turn(turn), turn - 20, 0});
    });
}
BENCHMARK(orders_with_new_ids)->Iterations(10'000'000);

void rules_added_and_removed(benchmark::State& state) {
    any_engine<A, B> detector;
    const auto unacked = unanswered("unacked", 500ms);
    report_heap(state, [&](std::int64_t turn) {
        detector.add(unacked);
        detector.push(A{time_of_turn(turn), turn, 0});
        detector.remove("unacked");
    });
}
BENCHMARK(rules_added_and_removed)->Iterations(1'000'000);

void drift_of_a_floating_sum(benchmark::State& state) {
    constexpr std::int64_t length = 100;
    constexpr auto sum = view(a).last(length).sum(x);
    const auto value_at = [](std::int64_t turn) { return noise(turn) * (turn % 100'000 == 7 ? 1e9 : 1e-3); };
    double found = 0;
    engine detector{rule("r", b).global().keep(sum).then([&](const auto& m) { found = m[sum]; })};
    std::int64_t turn = 0;
    for ([[maybe_unused]] auto pass : state) detector.push(A{{}, 0, value_at(++turn)});
    detector.push(B{});
    long double exact = 0;
    for (std::int64_t back = 0; back < length; ++back) exact += value_at(turn - back);
    state.counters["relative error"] = static_cast<double>(std::abs(found - exact) / exact);
}
BENCHMARK(drift_of_a_floating_sum)->Iterations(100'000'000);

}  // namespace
