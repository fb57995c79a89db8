// run(events, rules...): the first line of a test.
#pragma once

#include <utility>
#include <vector>
#include <vigil/inspect.hpp>
#include <vigil/testing/alerts_of.hpp>
#include <vigil/testing/run_result.hpp>

namespace vigil::testing {

// The rules share one engine, so each sees what the others emit, and their own callbacks run as usual.
template <event_input Input, vigil::detail::engine_part... Rules>
    requires(sizeof...(Rules) > 0)
[[nodiscard]] run_result run(Input&& input, const Rules&... rules) {
    std::vector<alert> alerts;
    inspect::trace trace;
    {
        engine detector{inspect::traced(vigil::detail::also_calling(rules, detail::collect_into{&alerts}), trace)...};
        replay(detector, input, {.progress = nullptr});
    }
    return {std::move(alerts), std::move(trace)};
}

}  // namespace vigil::testing
