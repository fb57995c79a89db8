#include "stream.hpp"

namespace {

using namespace scaling;

constexpr auto answer = b.where(b[n] == a[n]);
constexpr auto rival = c.where(c[n] == a[n]);
constexpr auto more = event<A, "more">;

auto long_enough(const benchmark::State& state) { return 2ms * state.range(0); }

void global(benchmark::State& state, auto pattern) { run_turns(state, rule("r", pattern).global()); }

void idle_tick(benchmark::State& state) {
    engine detector{rule("alert", sequence(a, b.where(b[x] >= a[x]))).per(n)};
    for (std::int64_t i = 0; i < state.range(0); ++i) detector.push(A{{}, 0, 10 + noise(i)});
    B tick{{}, 0, 1};
    for ([[maybe_unused]] auto pass : state) {
        benchmark::DoNotOptimize(tick);
        detector.push(tick);
    }
}

[[maybe_unused]] const bool operators_added = [] {
    add("idle tick among standing alerts", idle_tick, 1'000'000);
    add("keys", [](auto& state) { run_turns(state, rule("r", sequence(a, b)).per(n)); });
    add("oldest_first",
        [](auto& state) { run_turns(state, rule("r", sequence(a, b.where(b[n] > 0))).global().oldest_first()); });
    add("equality, within, unless",
        [](auto& state) { global(state, sequence(a, answer.within(long_enough(state)).unless(rival))); });
    add("threshold", [](auto& state) { global(state, sequence(a, b.where(b[n] >= a[n]))); });
    add("computed after", [](auto& state) {
        global(state, sequence(a, after(a[x] * (2.0 * static_cast<double>(state.range(0))) * 1ns)));
    });
    add("not_within any_of",
        [](auto& state) { global(state, sequence(a, not_within(long_enough(state), any_of(answer, rival)))); });
    add("all_of", [](auto& state) { global(state, all_of(a, b).where(a[n] == b[n]).within(long_enough(state))); });
    add("any_of", [](auto& state) { global(state, sequence(a, any_of(answer, rival))); });
    add("repeat", [](auto& state) { global(state, sequence(a, repeat(answer), after(1ms))); });
    add("collect", [](auto& state) { global(state, sequence(a, collect(long_enough(state), answer))); });
    add("every", [](auto& state) { global(state, sequence(a, every(answer)).within(long_enough(state))); });
    add("count_in_window", [](auto& state) { global(state, count_in_window(state.range(0), long_enough(state), a)); });
    add("consecutive", [](auto& state) {
        const auto run =
            consecutive(a, repeat(more.where(more[n] > previous[n])),
                        event<A, "last">.where([size = state.range(0)](const A& each) { return each.n % size == 0; }));
        run_turns(state, rule("r", run).global().skip_past_match());
    });
    add("burst", [](auto& state) {
        const auto burst = sequence(repeat(a.within(1s)).at_least(3), b.where(b[n] % state.range(0) == 0));
        run_turns(state, rule("r", burst).global().skip_past_match());
    });
    return true;
}();

}  // namespace
