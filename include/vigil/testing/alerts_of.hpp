// Runs rules, and keeps their matches as alerts.
#pragma once

#include <algorithm>
#include <string>
#include <vector>
#include <vigil/engine/engine.hpp>
#include <vigil/rule/format.hpp>
#include <vigil/testing/alert.hpp>
#include <vigil/testing/replay.hpp>

namespace vigil::testing {

namespace detail {

std::string key_of(const auto& match) {
    if constexpr (requires { match.instance(); }) {
        if (!match.instance().empty())
            return vigil::detail::in_instance(match.instance(), vigil::detail::key_text(match.key()));
    }
    return vigil::detail::printed(match.key());
}

// A named callback, so that a rule has one type however many helpers run it.
struct collect_into {
    std::vector<alert>* alerts;

    [[gnu::noinline]] void operator()(const auto& match) const {
        timestamp opened = match.time();
        match.for_each_step([&]<class Events>(std::string_view /*step*/, const Events& events, bool /*repeats*/) {
            if constexpr (vigil::detail::stamped<std::ranges::range_value_t<Events>>) {
                if (!events.empty()) opened = std::min(opened, vigil::detail::time_of(events.front()));
            }
        });
        alerts->push_back({std::string{match.rule_name()}, key_of(match), opened, match.time(),
                           vigil::detail::describe_match(match)});
    }
};

}  // namespace detail

// Runs the rules in one engine, untraced.
template <event_input Input, vigil::detail::engine_part... Rules>
[[nodiscard]] std::vector<alert> alerts_of(Input&& input, const Rules&... rules) {
    std::vector<alert> alerts;
    engine detector{vigil::detail::also_calling(rules, detail::collect_into{&alerts})...};
    replay(detector, input, {.progress = nullptr});
    return alerts;
}

}  // namespace vigil::testing
