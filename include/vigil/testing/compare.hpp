// Two versions of a rule on one recording: which alerts appear, and which go.
#pragma once

#include <utility>
#include <vigil/testing/alerts_of.hpp>
#include <vigil/testing/comparison.hpp>
#include <vigil/testing/timeline.hpp>

namespace vigil::testing {

// Each version has an engine to itself, so neither sees what the other emits.
template <event_input Input, vigil::detail::engine_part Before, vigil::detail::engine_part After>
[[nodiscard]] comparison compare(Input&& input, const Before& before, const After& after) {
    const auto& events = detail::rewindable(std::forward<Input>(input));
    const auto earlier = alerts_of(events, before);
    return compare(earlier, alerts_of(events, after));
}

}  // namespace vigil::testing
