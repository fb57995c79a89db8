// The actions of a rule that hold a callback, and the type of what each is called with.
#pragma once

#include <type_traits>
#include <vigil/engine/running_rule.hpp>

namespace vigil::detail {

// What a rule's matches are bound in. An operator that merges its attempts may lend them another frame.
template <class Rule>
auto frame_of_matches() {
    using pattern_type = typename Rule::pattern_type;
    if constexpr (plan<Rule>::can_share && requires { typename pattern_type::shared::match_frame; }) {
        return std::type_identity<typename pattern_type::shared::match_frame>{};
    } else {
        return std::type_identity<typename plan<Rule>::completed_frame>{};
    }
}

template <class Rule>
using match_frame_of = typename decltype(frame_of_matches<Rule>())::type;

template <class Frame, class Visible>
using scope_of = scope<layer<Visible>, frame_chain<const Frame>>;

template <class Action>
struct callback_kind {
    using function = void;

    template <class>
    using with = Action;
};

template <class Function>
struct callback_kind<then_action<Function>> {
    using function = Function;

    template <class Other>
    using with = then_action<Other>;
    template <class Rule>
    using argument = match<scope_of<match_frame_of<Rule>, typename Rule::pattern_type::binds>, rule_host<Rule>>;

    static void call(auto& action, const auto& found, engine_core& core) { action.on_match(found, core); }
};

template <class Function>
struct callback_kind<otherwise_action<Function>> {
    using function = Function;

    template <class Other>
    using with = otherwise_action<Other>;
    template <class Rule>
    using argument = failure<scope_of<typename plan<Rule>::kept_frame, binds_on_failure<typename Rule::pattern_type>>,
                             rule_host<Rule>>;

    static void call(auto& action, const auto& failed, engine_core& core) { action.on_failure(failed, core); }
};

template <class Name, class Function>
struct callback_kind<warning_action<Name, Function>> {
    using function = Function;

    template <class Other>
    using with = warning_action<Name, Other>;
    template <class Rule>
    using argument =
        match<scope_of<typename plan<Rule>::kept_frame, binds_at<typename Rule::pattern_type, Name>>, rule_host<Rule>>;

    static void call(auto& action, const auto& so_far, engine_core& core) { action.on_warning(so_far, core); }
};

template <class Function>
struct callback_kind<report_action<Function>> {
    using function = Function;

    template <class Other>
    using with = report_action<Other>;
    template <class Rule>
    using argument = report<rule_host<Rule>, typename report_desk<Rule>::past_match>;

    static void call(auto& action, const auto& made, engine_core& core) { action.on_report(made, core); }
};

template <class Function>
struct callback_kind<on_end_action<Function>> {
    using function = Function;

    template <class Other>
    using with = on_end_action<Other>;
    template <class Rule>
    using argument = instance_end<rule_host<Rule>>;

    static void call(auto& action, const auto& ended, engine_core& core) { action.on_end(ended, core); }
};

}  // namespace vigil::detail
