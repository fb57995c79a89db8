// What follows from the type of a part for its place among shards: what it emits, and whether it can be spread.
#pragma once

#include <string_view>
#include <type_traits>
#include <vigil/engine/emitted.hpp>
#include <vigil/engine/stack.hpp>
#include <vigil/scenario.hpp>

namespace vigil::detail {

namespace agents {
template <class Data, class Machine, class... Options>
struct kind;
}  // namespace agents

// Any other action may write to something that is shared, outside the callbacks' turns.
template <class Action>
concept own_action =
    Action::shapes_lifecycle || Action::hears_reports || is_kind<Action, then_action> ||
    is_kind<Action, otherwise_action> || is_kind<Action, warning_action> || is_kind<Action, keep_action> ||
    is_kind<Action, cooldown_action> || is_kind<Action, report_delay> ||
    has<types<report_count, report_quota, final_report, exposure, in_scenario, spreading>, Action>;

template <class Action>
using if_foreign = types_if<!own_action<Action>, Action>;

template <class Rule>
inline constexpr bool has_foreign_action = size_of<flat_map<typename Rule::action_types, if_foreign>> != 0;

template <class T>
inline constexpr bool mentions_emitter = false;
template <template <class...> class Kind, class... Arguments>
inline constexpr bool mentions_emitter<Kind<Arguments...>> =
    is_kind<Kind<Arguments...>, emitter> || (mentions_emitter<Arguments> || ...);

// Of a part that is not known here, the worst is assumed.
template <class Part>
struct shard_traits {
    using emits = types<>;
    using exposes = types<>;  // from any level of a stack
    static constexpr bool may_emit_anything = true;
    static constexpr bool meets_others = true;
};

template <class Data, class Machine, class... Options>
struct shard_traits<agents::kind<Data, Machine, Options...>> : shard_traits<void> {
    static constexpr bool may_emit_anything = (mentions_emitter<Options> || ...);
};

template <any_rule Rule>
struct shard_traits<Rule> {
    using emits = emitted_by<Rule>;
    using exposes = std::conditional_t<has<typename Rule::action_types, exposure>, emits, types<>>;
    static constexpr bool may_emit_anything = false;
    static constexpr bool meets_others = has_foreign_action<Rule>;
};

template <class... Parts>
struct shard_traits<part_list<Parts...>> {
    using emits = joined<typename shard_traits<Parts>::emits...>;
    using exposes = joined<typename shard_traits<Parts>::exposes...>;
    static constexpr bool may_emit_anything = (shard_traits<Parts>::may_emit_anything || ...);
    static constexpr bool meets_others = (shard_traits<Parts>::meets_others || ...);
};

template <class... Levels>
struct shard_traits<basic_stack<Levels...>> : shard_traits<part_list<Levels...>> {
    using emits = joined<typename shard_traits<nth<sizeof...(Levels) - 1, Levels...>>::emits,
                         typename shard_traits<part_list<Levels...>>::exposes>;
};

template <class... Arguments>
struct shard_traits<basic_scenario<Arguments...>> : shard_traits<typename basic_scenario<Arguments...>::parts> {};

// Business time runs from the event that asks, and that is another one on each shard.
template <class Window>
concept cut_by_calendar = batched<Window> && !std::is_same_v<Window, batch_window<span_for<multiples>>>;
template <class Read>
using calendar_batches = types_if<cut_by_calendar<typename Read::view_type::window_type>, Read>;

inline constexpr std::string_view shares_with_others = "it has an observer or an action that other parts may share";

// Empty if nothing in its type keeps it whole.
template <class Part>
constexpr std::string_view why_whole() {
    if constexpr (any_rule<Part>) {
        using settings = typename Part::action_types;
        if (size_of<typename Part::key_fields> == 0) return "it is global";
        if (has<settings, instance_quota>) return "max_instances counts over all its keys";
        if (has_kind<settings, cut_action> || size_of<flat_map<typename plan<Part>::view_reads, calendar_batches>> != 0)
            return "a calendar cuts its batches or instances for all keys at once";
        return has_foreign_action<Part> ? shares_with_others : std::string_view{};
    } else if constexpr (is_kind<Part, basic_scenario>) {
        if (has<typename Part::parts::runner::events, instance_command<typename Part::parameters>>)
            return "its rules hear its own commands";
        return shard_traits<Part>::meets_others ? shares_with_others : std::string_view{};
    } else if constexpr (is_kind<Part, basic_stack>) {
        return "the levels of a stack finish each input together";
    } else if constexpr (is_kind<Part, agents::kind>) {
        return "the steps of agents are callbacks, which run one at a time anyway";
    } else {
        return "only rules and scenarios are spread";
    }
}

}  // namespace vigil::detail
