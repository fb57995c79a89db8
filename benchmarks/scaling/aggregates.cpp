#include "stream.hpp"

namespace {

using namespace scaling;

auto recent(const benchmark::State& state) { return view(a).last(1ms * state.range(0)); }

void read(benchmark::State& state, auto aggregate) { run_turns(state, rule("r", b.where(b[x] > aggregate)).global()); }

[[maybe_unused]] const bool aggregates_added = [] {
    add("view count and integer sum", [](auto& state) { read(state, recent(state).sum(n) / recent(state).count()); });
    add("view mean", [](auto& state) { read(state, recent(state).mean(x)); });
    add("view weighted_mean", [](auto& state) { read(state, recent(state).weighted_mean(x, n)); });
    add("view max and first", [](auto& state) { read(state, recent(state).max(x) - recent(state).first(x)); });
    add("view stddev of last(n)", [](auto& state) { read(state, view(a).last(state.range(0)).stddev(x)); });
    add("view distinct_count", [](auto& state) { read(state, recent(state).distinct_count(x)); });
    add("view quantile", [](auto& state) { read(state, recent(state).quantile(x, 0.99)); });
    add("holds", [](auto& state) { run_turns(state, rule("r", holds(recent(state).count() > 0, 2ms)).per(n)); });
    add("end_of", [](auto& state) { run_turns(state, rule("r", end_of(view(a).batch(1ms * state.range(0)))).per(n)); });
    return true;
}();

}  // namespace
