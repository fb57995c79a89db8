// The event types that a rule can emit, worked out from what its emitting callbacks return.
#pragma once

#include <type_traits>
#include <vigil/engine/running_rule.hpp>

namespace vigil::detail {

template <class Result>
auto events_in() {
    if constexpr (is_optional<Result>) {
        return events_in<typename Result::value_type>();
    } else if constexpr (is_kind<Result, std::variant>) {
        return
            []<class... Events>(std::variant<Events...>*) { return types<Events...>{}; }(static_cast<Result*>(nullptr));
    } else if constexpr (event_range<Result>) {
        return events_in<std::iter_value_t<decltype(std::ranges::begin(std::declval<Result&>()))>>();
    } else {
        return types<Result>{};
    }
}

template <class Rule>
class emissions {
    using host = rule_host<Rule>;
    using pattern_type = typename Rule::pattern_type;

    template <class Visible>
    using names = scope<layer<Visible>, frame_chain<const frame<typename pattern_type::binds>>>;

    template <class Function, class Argument>
    static auto returned_for() {
        using call = std::conditional_t<takes<Function, Argument>, std::invoke_result<Function&, const Argument&>,
                                        std::invoke_result<Function&, const Argument&, cause>>;
        return events_in<std::remove_cvref_t<typename call::type>>();
    }

    static types<> of(const void*);

    template <class F>
    static auto of(then_action<emitter<F>>*) {
        return returned_for<F, match<names<typename pattern_type::binds>, host>>();
    }
    template <class F>
    static auto of(otherwise_action<emitter<F>>*) {
        return returned_for<F, failure<names<binds_on_failure<pattern_type>>, host>>();
    }
    template <class Name, class F>
    static auto of(warning_action<Name, emitter<F>>*) {
        return returned_for<F, match<names<binds_at<pattern_type, Name>>, host>>();
    }
    template <class F>
    static auto of(report_action<emitter<F>>*) {
        return returned_for<F, report<host, typename report_desk<Rule>::past_match>>();
    }
    template <class F>
    static auto of(on_end_action<emitter<F>>*) {
        return returned_for<F, instance_end<host>>();
    }

public:
    template <class Action>
    using by = decltype(of(static_cast<Action*>(nullptr)));
};

template <class Rule>
using emitted_by = distinct<flat_map<typename Rule::action_types, emissions<Rule>::template by>>;

}  // namespace vigil::detail
