// warn_at(step, fn): a call when an attempt first waits at a step.
#pragma once

#include <vigil/pattern/survey.hpp>
#include <vigil/rule/actions.hpp>
#include <vigil/rule/failure.hpp>

namespace vigil::detail {

template <class Name, class Function>
struct warning_action : action_base {
    using warns_at = types<Name>;

    callback<Function> function;

    template <class Match>
    void on_warning(const Match& so_far, engine_core& core) {
        static_assert(takes<Function, Match>,
                      "warn_at needs a callable that takes the attempt: write [](const auto& m) { ... }.");
        function.call(core, so_far);
    }
};

// An attempt has left its opening step as it is born, and a forbidden pattern is reached at its own first step.
template <class Name>
struct waiting_place {
    template <class Placed, class Place = typename Placed::place>
    using if_here =
        types_if<std::is_same_v<typename own_name<typename Placed::node>::type, Name> && !Place::is(role::stand_in) &&
                     (Place::is(role::forbidden) ? Place::is(role::may_open) : !Place::is(role::only_opens)),
                 Place>;

    template <class Placed>
    using among = if_here<Placed>;
};

template <class Pattern, class Name>
using places_waiting_at = flat_map<nodes_of<Pattern>, waiting_place<Name>::template among>;

template <class Layer, class Outer = typename Layer::outer>
struct outermost_names : outermost_names<Outer> {};
template <class Layer>
struct outermost_names<Layer, no_layer> {
    using type = typename Layer::visible;
};

// What a pattern has bound when it waits at a step. Forbidden steps that share a name make no more certain.
template <class Pattern, class Name, class Places = places_waiting_at<Pattern, Name>>
using binds_at = typename partly_bound<
    joined<typename Pattern::binds_on_opening,
           std::conditional_t<
               size_of<Places> == 1,
               typename outermost_names<typename front_of<joined<Places, types<root_place>>>::layers>::type, types<>>>,
    typename Pattern::binds>::type;

// An agenda that notes which of these names an attempt waits at.
template <class Names>
struct reached_names {
    static constexpr bool wants_every_step = true;

    std::uint64_t bits = 0;

    static void wake_at(timestamp) {}

    template <class Step>
    VIGIL_INLINE void listen(const Step&, const auto&) {
        if constexpr (has<Names, typename Step::name>) bits |= std::uint64_t{1} << index_in<Names, typename Step::name>;
    }
};

}  // namespace vigil::detail
