// A wait for a pattern is an attempt of an ordinary rule, keyed like the agent:
//
//   sequence(the wait begins, the pattern's steps...).unless(the wait ends)
//
// So it means what the pattern would as a later step, and the agent only has to say when it begins and ends.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vigil/agent/waits.hpp>
#include <vigil/engine/plan.hpp>
#include <vigil/pattern/sequence.hpp>
#include <vigil/pattern/unless.hpp>
#include <vigil/pattern/within.hpp>

namespace vigil {

// In a pattern that an agent waits for, own<T>[field] reads the agent's data or its state, whichever has the type T.
template <class T>
inline constexpr auto own = event<T, "own">;

namespace detail::agents {

template <class Id>
struct wait_ends {
    const Id* agent;
};

// What the shape of the rule calls it. `Format` is record::format_for.
template <template <class> class Format, class Id>
std::string recorded_name(Format<wait_ends<Id>>) {
    return "wait_ends";
}

template <class Id, class Data, class State>
struct wait_begins : wait_ends<Id> {
    const Data* data;
    const State* state;
};

// The agent's id field, extended to those two.
template <class Id, class Field>
struct id_reader {
    const Id& operator()(const wait_ends<Id>& news) const { return *news.agent; }

    template <class Event>
        requires(!std::is_base_of_v<wait_ends<Id>, Event> && Field::template covers<Event>)
    decltype(auto) operator()(const Event& event) const {
        return Field{}(event);
    }
};

template <class T>
using own_name = step_name<T, "own">;

template <class T>
using own_binding = types<binding<own_name<T>, arity::one>>;

// Binds the agent's data and state, as far as they are `Read`.
template <class Beginning, class Read>
struct beginning_pattern : pattern_base<beginning_pattern<Beginning, Read>> {
    using binds = flat_map<Read, own_binding>;
    using binds_on_opening = binds;
    using state = nothing<beginning_pattern>;

    template <class Place>
    using overhears = types<Beginning>;

    static constexpr bool can_open = true;

    VIGIL_INLINE static outcome on_start(state&, const auto&) { return outcome::waiting(); }
    static void waits(const state&, auto&, const auto&) {}

    template <class Input>
    VIGIL_INLINE static outcome on_input(state&, [[maybe_unused]] const Input& input, [[maybe_unused]] const auto& cx) {
        if constexpr (std::is_same_v<Input, Beginning>) {
            bind_if_read(*input.data, cx);
            bind_if_read(*input.state, cx);
            return outcome::completion().binding();
        } else {
            return outcome::waiting();
        }
    }

private:
    template <class T>
    VIGIL_INLINE static void bind_if_read([[maybe_unused]] const T& value, [[maybe_unused]] const auto& cx) {
        if constexpr (has<Read, T>) cx.bind(own<T>, value);
    }
};

template <class Placed>
using leaves_of_placed = leaves_of_node<typename Placed::node>;

template <class Pattern, class T>
inline constexpr bool reads_own = []<class... Leaves>(types<Leaves...>*) {
    return (Leaves::template recalls<own_name<T>, void> || ...);
}(static_cast<flat_map<nodes_of<Pattern>, leaves_of_placed>*>(nullptr));

// The pattern with one more step at the front of its outermost sequence, which is where `every` must stay.
template <class First, class Pattern>
auto starting_with(const First& first, const Pattern& rest) {
    return sequence(first, rest);
}
template <class First, class... Steps>
auto starting_with(const First& first, const sequence_pattern<Steps...>& rest) {
    return hana::unpack(rest.parts, [&](const Steps&... steps) { return sequence(first, steps...); });
}
template <class First, class Inner, class Forbidden>
auto starting_with(const First& first, const unless_pattern<Inner, Forbidden>& rest) {
    return starting_with(first, rest.part()).unless(rest.template part<1>());
}
template <class First, class Inner, class Span>
auto starting_with(const First& first, const within_pattern<Inner, Span>& rest) {
    auto inner = starting_with(first, rest.part());
    return within_pattern<decltype(inner), Span>{std::move(inner), rest.span};
}

template <auto Source, class Machine>
auto pattern_of(watching<Source>, [[maybe_unused]] const Machine& machine) {
    constexpr auto source = Source;
    if constexpr (std::is_invocable_v<decltype(Source), const Machine&>) {
        return std::invoke(source, machine);
    } else if constexpr (std::is_invocable_v<decltype(Source)>) {
        return source();
    } else {
        static_assert(
            for_type<decltype(Source), requires { requires pattern<std::remove_cvref_t<decltype(*source)>>; }>,
            "wait_for needs the address of a pattern, or of a const member function that returns one.");
        return *source;
    }
}

// The rule for one state, with no action yet.
template <class Id, class Data, class State, class Field, class Wanted, class... Broadcast>
auto wait_rule(const std::string& name, const Wanted& steps, types<Broadcast...>) {
    using read = joined<types_if<reads_own<Wanted, Data>, Data>, types_if<reads_own<Wanted, State>, State>>;
    const beginning_pattern<wait_begins<Id, Data, State>, read> first;
    auto built = rule(name, starting_with(first, steps).unless(event<wait_ends<Id>, "the wait ends">))
                     .per(field<id_reader<Id, Field>{}>)
                     .template broadcast<Broadcast...>();
    [[maybe_unused]] const first_misuse<typename rule_checker<decltype(built)>::misuses> verdict{};
    if constexpr (plan<decltype(built)>::splits) {
        return built.skip_past_match();
    } else {
        return built.limit(~std::size_t{0});  // an agent has one attempt, and agents have a limit of their own
    }
}

// If the wait has one attempt, which only events with the agent's id can move, then finding the agent finds the
// attempt. It is then kept in the agent's own row, which spares a table and most of the cache misses.
template <class Rule>
inline constexpr bool is_resident =
    !plan<Rule>::splits && size_of<typename plan<Rule>::view_reads> == 0 &&
    size_of<typename plan<Rule>::events> == size_of<distinct<typename plan<Rule>::keyed_events>>;

}  // namespace detail::agents
}  // namespace vigil
