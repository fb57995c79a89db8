// engine{rules...}: the rules are part of its type, so an event compiles to the steps that listen for it.
#pragma once

#include <cstddef>
#include <utility>
#include <vigil/engine/basic_engine.hpp>
#include <vigil/engine/detector.hpp>

namespace vigil {
namespace detail {

template <class Indexes, class... Rules>
class fixed_rules;

template <std::size_t... Is, class... Rules>
class fixed_rules<std::index_sequence<Is...>, Rules...> {
    template <std::size_t I, class Rule>
    struct cell : detector<Rule> {
        using detector<Rule>::detector;
    };
    struct cells : cell<Is, Rules>... {
        explicit cells(Rules... rules) : cell<Is, Rules>(std::move(rules))... {}
    };

public:
    using events = distinct<joined<typename plan<Rules>::events...>>;

    explicit fixed_rules(Rules... rules) : detectors_(std::move(rules)...) {}

    VIGIL_INLINE void for_each([[maybe_unused]] const auto& visit) {
        (visit(static_cast<cell<Is, Rules>&>(detectors_)), ...);
    }

    template <class Event>
    VIGIL_INLINE void dispatch(const Event& event, engine_core& core) {
        for_each([&]<class Detector>(Detector& rule) VIGIL_INLINED {
            if constexpr (has<typename Detector::events, Event>) rule.on_event(event, core);
        });
    }

    template <class Event>
    void load(const Event& event, engine_core& core) {
        static_assert(
            for_type<Event, (has<typename plan<Rules>::loadable_events, Event> || ...)>,
            "no latest() or last(n) view takes this event type, so loading it would do nothing: push it instead.");
        for_each([&](auto& rule) { rule.load(event, core); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        for_each([&](auto& rule) { rule.reserve(attempts, keys); });
    }

    static void apply_changes() {}

private:
    cells detectors_;
};

// A rule that is refused gives way to an idle one, so that its one error is not followed by a page of others.
template <class Rule>
auto checked(Rule given) {
    static_assert(any_rule<Rule>, "an engine runs rules: wrap the pattern as rule(\"name\", pattern).per(key).");
    if constexpr (any_rule<Rule>) {
        [[maybe_unused]] const first_misuse<typename rule_checker<Rule>::misuses> verdict{};
    }
    if constexpr (requires { requires any_rule<Rule> && size_of<typename rule_checker<Rule>::misuses> == 0; }) {
        return given;
    } else {
        return rule("refused", event<no_misuse, "refused">).global();
    }
}

template <class... Rules>
using fixed_rules_for = fixed_rules<std::index_sequence_for<Rules...>, decltype(checked(std::declval<Rules>()))...>;

}  // namespace detail

// The owning copy of a rule's match, as m.to_owned() returns it.
template <class Rule, detail::any_rule Plain = std::remove_cvref_t<Rule>>
using match_of = detail::owned_match<typename Plain::pattern_type::binds, typename detail::keying_of<Plain>::key>;

template <class... Rules>
class engine : public detail::basic_engine<detail::fixed_rules_for<Rules...>> {
public:
    explicit engine(Rules... rules)
        : detail::basic_engine<detail::fixed_rules_for<Rules...>>(std::in_place, detail::checked(std::move(rules))...) {
    }
};

}  // namespace vigil
