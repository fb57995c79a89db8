// run(argc, argv, ...): the whole of main().
#pragma once

#include <chrono>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vigil/cli/input.hpp>
#include <vigil/cli/match_output.hpp>
#include <vigil/cli/report.hpp>
#include <vigil/inspect.hpp>

namespace vigil::cli {
namespace detail {

void watch(record::event_reader auto& input, const options& chosen, const program& about, findings& found,
           vigil::detail::any_rule auto... rules) {
    engine detector{std::move(rules)...};
    detector.on_error([&](const error& problem) { blame_row(problem, input.where(), about); });
    if (chosen.late_as_now) detector.take_late_as_now();

    const auto start = std::chrono::steady_clock::now();
    found.totals.events = testing::replay(detector, input, chosen.replay);
    found.totals.took = std::chrono::steady_clock::now() - start;
    found.late_events = detector.late_events();
    if (chosen.stats) found.at_end = detector.statistics();
}

// Counting keeps every fast path, so it is always on, which spares the user's build a third engine.
template <vigil::detail::any_rule... Rules, std::size_t... Is>
void run_rules(record::event_reader auto input, const options& chosen, const program& about, std::index_sequence<Is...>,
               const Rules&... rules) {
    auto writer = open_writer(chosen, bound_events<Rules...>{});
    const write_match<decltype(writer)> write{chosen.format != match_format::none ? &writer : nullptr};
    findings found{{.rules = {rule_totals{rules.name}...}}};
    const std::tuple counted{inspect::counted(rules.then(write), found.totals.rules[Is].counts)...};

    if (chosen.needs_trace()) {
        watch(input, chosen, about, found, inspect::traced(std::get<Is>(counted), found.trace)...);
    } else {
        watch(input, chosen, about, found, std::get<Is>(counted)...);
    }
    report(found, chosen);
    if (about.done) about.done(found.totals);
}

}  // namespace detail

// Returns the exit status. The rules share one engine, and their own callbacks run as usual.
template <opener Open, vigil::detail::any_rule... Rules>
    requires(sizeof...(Rules) > 0)
[[nodiscard]] int run(int argc, const char* const* argv, const program& about, const Open& open,
                      const Rules&... rules) {
    return detail::with_options(argc, argv, about, {rules.name...}, [&](const detail::options& chosen) {
        if (chosen.describe) return (fmt::print("{}", inspect::describe(rules)), ...);
        if (chosen.graph) return fmt::print("{}", inspect::graph(rules...));
        detail::run_rules(detail::open_input(open, chosen, about), chosen, about, std::index_sequence_for<Rules...>{},
                          rules...);
    });
}

template <opener Open, vigil::detail::any_rule... Rules>
[[nodiscard]] int run(int argc, const char* const* argv, const Open& open, const Rules&... rules) {
    return cli::run(argc, argv, program{}, open, rules...);
}

}  // namespace vigil::cli
