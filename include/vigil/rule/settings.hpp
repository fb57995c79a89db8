// How a rule takes a setting: once, and with a value that can be right.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vigil/rule/checks.hpp>

namespace vigil::detail {

template <class Actions, class Setting>
inline constexpr bool has_setting = false;
template <class... Actions, class Setting>
inline constexpr bool has_setting<types<Actions...>, Setting> = (is_same_kind<Setting, Actions> || ...);

template <class Rule, class Setting>
auto with_setting(const Rule& rule, Setting setting) {
    static_assert(!has_setting<typename Rule::action_types, Setting>,
                  "the rule has this setting already: keep the one that you mean.");
    return rule.with_action(std::move(setting));
}

std::size_t positive_count(const auto& rule, auto given, std::string_view what) {
    const auto count = as_count(given);
    validator{rule.name}.require(count > 0, what, "needs a positive count");
    return static_cast<std::size_t>(count);
}

auto valid_span(const auto& rule, clock_span auto given, std::string_view what) {
    auto span = as_span(std::move(given));
    span.validate(validator{rule.name}, what);
    return span;
}

}  // namespace vigil::detail
