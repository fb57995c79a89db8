// The event types that a rule can emit, worked out from what its emitting callbacks return.
#pragma once

#include <type_traits>
#include <vigil/engine/callback_kinds.hpp>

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

template <class Rule, class Action, class Function = typename callback_kind<Action>::function>
struct emitted_by_action {
    using type = types<>;
};

template <class Rule, class Action, class Function>
struct emitted_by_action<Rule, Action, emitter<Function>> {
    using argument = typename callback_kind<Action>::template argument<Rule>;
    using call = std::conditional_t<takes<Function, argument>, std::invoke_result<Function&, const argument&>,
                                    std::invoke_result<Function&, const argument&, cause>>;
    using type = decltype(events_in<std::remove_cvref_t<typename call::type>>());
};

template <class Rule>
struct emissions {
    template <class Action>
    using by = typename emitted_by_action<Rule, Action>::type;
};

template <class Rule>
using emitted_by = distinct<flat_map<typename Rule::action_types, emissions<Rule>::template by>>;

}  // namespace vigil::detail
