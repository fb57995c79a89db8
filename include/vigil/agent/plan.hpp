// Everything that follows from the type of a kind of agent: what each state waits for, its id, and what it must store.
#pragma once

#include <type_traits>
#include <variant>
#include <vigil/agent/next.hpp>
#include <vigil/agent/services.hpp>
#include <vigil/agent/wait_rule.hpp>

namespace vigil::detail::agents {

template <class Machine, class Data, class State>
auto enter(Machine& machine, Data& data, State& state, [[maybe_unused]] timestamp now) {
    if constexpr (requires { machine.enter(data, state, now); }) {
        return machine.enter(data, state, now);
    } else {
        static_assert(for_type<State, requires { machine.enter(data, state); }>,
                      "this state has no enter step: give the machine an enter(Data&, State&) that says what to do.");
        return machine.enter(data, state);
    }
}

// Whether the machine has anything called on_deadline, since one that fits no state would silently never clean up.
struct with_on_deadline {
    int on_deadline;
};
template <class Machine>
struct on_deadline_probe : Machine, with_on_deadline {};
template <class Machine>
concept names_on_deadline = !std::is_final_v<Machine> && !requires { &on_deadline_probe<Machine>::on_deadline; };

template <class Wait>
struct waypoint_of {
    using type = types<>;
};
template <class Event>
struct waypoint_of<at_waypoint<Event>> {
    using type = types<Event>;
};

template <class Wait, class Id, class Options>
struct replies_of {
    using late_events = types<>;
    using type = nothing<Wait>;
};
template <class... Requests, class Id, class Options>
struct replies_of<calling<Requests...>, Id, Options> {
    using type = gathering<route<Requests, Id, Options>...>;
    using late_events = typename type::late_events;
};

// A state, with the replies that have come or the attempt at its pattern.
template <class State, class Progress>
struct stage {
    stage() : state{} {}
    explicit stage(State&& entered) : state(std::move(entered)) {}

    [[no_unique_address]] State state;
    [[no_unique_address]] Progress progress{};
};

template <class Data, class Machine, class... Options>
struct kind_plan {
    using data = Data;
    using machine = Machine;
    using options = tuple<Options...>;
    using next = typename Machine::next;
    using state_types = typename next::state_types;

    static_assert(has_option<id_tag, options>, "an agent needs an id: name the field of its data with per(id).");
    static_assert(has_option<deadline_tag, options>,
                  "an agent needs an overall deadline: give it one with deadline(d).");
    static_assert(std::is_default_constructible_v<front_of<state_types>>,
                  "an agent starts in the first of its states, so that one needs a default value.");
    static_assert(!has<state_types, Data>, "an agent's data cannot be one of its states too: give each its own type.");

    using id_field = typename option_type<id_tag, options>::field_type;
    using broadcasts = distinct<joined<typename broadcast_by<Options>::type...>>;

    template <class State>
    using entry = decltype(enter(std::declval<Machine&>(), std::declval<Data&>(), std::declval<State&>(), timestamp{}));

    template <class State>
    using pattern_in = decltype(pattern_of(std::declval<entry<State>>(), std::declval<const Machine&>()));

    template <class State>
    using waypoint_in = typename waypoint_of<entry<State>>::type;
    using waypoints = distinct<flat_map<state_types, waypoint_in>>;
    static_assert(!has<waypoints, Data>,
                  "an event of the agent's data type starts an agent, so a waypoint needs a type of its own.");

    template <class Event>
    using if_covered = types_if<id_field::template covers<Event>, Event>;

    template <class State>
    static auto keyed_in_pattern() {
        if constexpr (is_watch<entry<State>>) {
            require_patterns<pattern_in<State>>();
            using alone = plan<basic_rule<pattern_in<State>, types<id_field>, broadcasts>>;
            return flat_map<typename alone::keyed_events, if_covered>{};
        } else {
            return types<>{};
        }
    }
    template <class State>
    using keyed_in = decltype(keyed_in_pattern<State>());

    using ids = keying<types<id_field>, distinct<joined<types<Data>, waypoints, flat_map<state_types, keyed_in>>>>;
    using id = typename ids::key;

    template <class State>
    static auto rule_for(const std::string& name, const Machine& given) {
        return wait_rule<id, Data, State, id_field>(name, pattern_of(entry<State>{}, given), broadcasts{});
    }
    template <class State>
    using rule_in = decltype(rule_for<State>({}, std::declval<const Machine&>()));

    template <class State>
    static auto pick_progress() {
        if constexpr (is_watch<entry<State>>) {
            return std::type_identity<
                only_if<is_resident<rule_in<State>>, enclosed<typename rule_in<State>::pattern_type>>>{};
        } else {
            return replies_of<entry<State>, id, options>{};
        }
    }
    template <class State>
    using stage_of = stage<State, typename decltype(pick_progress<State>())::type>;
    template <class State>
    using as_stage = types<stage_of<State>>;
    using stages = applied<flat_map<state_types, as_stage>, std::variant>;

    template <class State>
    using replies_in = typename replies_of<entry<State>, id, options>::late_events;
    using replies = distinct<flat_map<state_types, replies_in>>;

    // A guess at how many different time-outs there are: one for each wait, and one more in each pattern.
    template <class State>
    using durations_in = joined<types_if<any_wait<entry<State>>, State>, types_if<is_watch<entry<State>>, State>>;
    static constexpr std::size_t durations = size_of<flat_map<state_types, durations_in>>;

    template <class State>
    static constexpr bool cleans_up = requires(Machine& m, Data& d, State& s) { m.on_deadline(d, s); };
    template <class State>
    using if_cleaning_up = types_if<cleans_up<State>, State>;
    static_assert(!names_on_deadline<Machine> || size_of<flat_map<state_types, if_cleaning_up>> != 0,
                  "this on_deadline fits no state: write it as on_deadline(Data&, State&).");
};

}  // namespace vigil::detail::agents
