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

// In a scenario it is the instance's name, and then the rule's own key if it has one.
template <class Match>
std::string key_of(const Match& match) {
    std::string key = vigil::detail::printed(match.key());
    if constexpr (requires { match.instance(); }) {
        constexpr bool is_global = std::is_same_v<std::remove_cvref_t<decltype(match.key())>, std::tuple<>>;
        if (!match.instance().empty()) return std::string{match.instance()} + (is_global ? "" : "/" + key);
    }
    return key;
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
