// An engine runs parts. A rule is one; so are a stack of rules, a scenario, a broker and a kind of agent.
//
// A part is a value with a `name` and a `runner`, which the engine makes from it and keeps at one address. It may also
// have a `handle`, made from (runner&, engine_core&) by engine[part], and with_rules(fn), which maps the rules in it.
// One that has then(fn) gives fn what it detects, as a rule gives it a match; the test kit listens there, or
// at also_calling(fn) if `then` does not hear everything.
#pragma once

#include <cstddef>
#include <string>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/revision.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/rule/rule.hpp>

namespace vigil::detail {

// A runner is constructed from (Part, const lodging&), and adds `events`, name() and on_event(event, core) to these.
// To be saved it also needs persist(archive, core); see durable/archive.hpp.
// It calls core.wake_by when it sets a deadline, and runs the user's callbacks inside an acting_scope.
struct runner_base {
    using loadable_events = types<>;

    static void on_join(engine_core&) {}
    static void load(const auto&, engine_core&) {}

    // Called as the engine gets its first time, and at each instant that any runner's next_due() has named.
    // It must leave next_due() later than core.now.
    static void on_instant(engine_core&) {}
    static timestamp next_due() { return never; }

    // The part was removed from inside a callback, so none of its own may run again.
    static void silence() {}

    // Frees what has lapsed. It comes often, so it must not walk everything.
    static void tidy(timestamp) {}

    static void end_instances(engine_core&) {}
    static void reserve(std::size_t /*attempts*/, std::size_t /*keys*/) {}
    static std::size_t pending(timestamp) { return 0; }
    static std::size_t keys(timestamp) { return 0; }
    static void list_statistics(timestamp, std::vector<rule_statistics>&) {}
    static void list_pending(engine_core&, std::vector<pending_attempt>&) {}
};

template <class Rule>
class detector;

template <class T>
concept engine_part = any_rule<T> || requires { typename T::runner; };

template <class Part>
struct runner_for {
    using type = typename Part::runner;
};
template <any_rule Rule>
struct runner_for<Rule> {
    using type = detector<Rule>;
};

template <class Part>
using runner_of = typename runner_for<Part>::type;

// The runner of such a part also has holds_state(now), can_adapt_to(part) and adapt_to<revision>(part, core).
template <class Part>
inline constexpr bool is_made_of_rules = any_rule<Part>;

// The part with `change` applied to each rule in it.
template <engine_part Part>
auto map_rules(const Part& part, const auto& change) {
    if constexpr (any_rule<Part>) {
        return change(part);
    } else if constexpr (requires { part.with_rules(change); }) {
        return part.with_rules(change);
    } else {
        return part;
    }
}

// The part with one more callback for whatever it detects.
template <engine_part Part>
auto also_calling(const Part& part, const auto& function) {
    if constexpr (requires { part.also_calling(function); }) {
        return part.also_calling(function);
    } else if constexpr (requires { part.then(function); }) {
        return part.then(function);
    } else {
        return part;
    }
}

}  // namespace vigil::detail
