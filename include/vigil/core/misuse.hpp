// The ways in which a rule can be wrong as a whole, each with its one sentence.
//
// A static_assert deep in a pattern would come under a page of nested types. So the checks only list these types,
// and the first is instantiated where the rule is built, with nothing above it but the user's own line.
#pragma once

#include <vigil/core/label.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

struct no_misuse {};

// Declaring a variable of this type is what fails to compile.
template <class Misuses>
using first_misuse = front_of<joined<Misuses, types<no_misuse>>>;

namespace misuse {

template <label Step>
struct nothing_opens {
    static_assert(in_step<Step, false>,
                  "nothing can open this pattern: start it with an event, as in sequence(order, not_within(d, ack)).");
};

template <label Step>
struct nothing_opens_forbidden {
    static_assert(in_step<Step, false>, "nothing can open this forbidden pattern: start it with an event.");
};

template <label Step>
struct opens_with_maybe {
    static_assert(in_step<Step, false>, "a pattern cannot open with maybe: start it with a step that must happen.");
};

template <label Step>
struct within_on_opener {
    static_assert(in_step<Step, false>,
                  "within on the opening event limits nothing: put it on a later step, or on the whole sequence.");
};

template <label Step>
struct unless_on_opener {
    static_assert(in_step<Step, false>,
                  "unless on the opening event guards nothing: put it on a later step, or on the whole sequence.");
};

template <label Step>
struct repetition_not_followed {
    static_assert(
        in_step<Step, false>,
        "with no step directly after it a repetition stops at its minimum: give it times(n), or use collect.");
};

template <label Step>
struct every_misplaced {
    static_assert(in_step<Step, false>,
                  "every must be a later step of the rule's outermost sequence, with no modifier: move it there.");
};

template <label Step>
struct every_after_repetition {
    static_assert(in_step<Step, false>, "every cannot come right after a repetition: put a step between them.");
};

template <label Step>
struct event_not_copyable {
    static_assert(in_step<Step, false>,
                  "an attempt keeps a copy of its events: make this type copyable, as with shared_ptr for unique_ptr.");
};

template <label Step>
struct name_used_twice {
    static_assert(in_step<Step, false>, "two steps have this name: declare another, as in event<T, \"other\">.");
};

template <label Step>
struct name_unreadable {
    static_assert(in_step<Step, false>,
                  "this name can never be bound where it is read: read only earlier steps, and put a condition that "
                  "spans branches on the whole.");
};

template <label Step>
struct name_repeats {
    static_assert(in_step<Step, false>,
                  "this name repeats, so x[f] does not say which event: use first, last, min, max or sum.");
};

template <label Step>
struct previous_outside_step {
    static_assert(in_step<Step, false>, "previous needs an event being tested: use it in the where of a step.");
};

template <label Step>
struct previous_in_opener {
    static_assert(in_step<Step, false>, "a step that opens the rule has no previous event: put a step before it.");
};

template <label Step>
struct previous_of_nothing {
    static_assert(in_step<Step, false>,
                  "no earlier step binds an event of this type, so previous has nothing to read: add one.");
};

template <label Step>
struct holds_without_view {
    static_assert(in_step<Step, false>, "holds needs a condition on views: to test an event, use its where.");
};

template <label Step>
struct holds_in_round {
    static_assert(in_step<Step, false>,
                  "holds(c) in a round would complete again and again: give it a duration, as in holds(c, 1s).");
};

template <label Step>
struct holds_on_period {
    static_assert(
        in_step<Step, false>,
        "holds is tested only when its views change, so it cannot read a period: give the rule during(period).");
};

template <label Step>
struct holds_on_earlier {
    static_assert(in_step<Step, false>, "holds tests no event, so it has no earlier(): leave it out.");
};

template <label Step>
struct watched_view_has_other_key {
    static_assert(in_step<Step, false>,
                  "holds, end_of and end_when_empty need views under the rule's key: leave out by(...), or key the "
                  "rule the same way.");
};

template <label Step>
struct policy_loses_matches {
    static_assert(in_step<Step, false>,
                  "one_at_a_time and newest_only lose matches of a pattern that opens with count_in_window, "
                  "consecutive or repeat: use skip_past_match.");
};

template <label Step>
struct newest_only_with_every {
    static_assert(in_step<Step, false>,
                  "newest_only would drop the attempts that every splits off: end the original with unless instead.");
};

template <label Step>
struct oldest_first_cannot_pair {
    static_assert(in_step<Step, false>,
                  "oldest_first cannot pair off with every, count_in_window or consecutive: use another policy.");
};

template <label Step>
struct key_not_chosen {
    static_assert(in_step<Step, false>,
                  "a rule must say how it is keyed: add per(field), or global() for one partition in all.");
};

template <label Step>
struct broadcast_opens {
    static_assert(in_step<Step, false>,
                  "a broadcast event has no key, so it cannot open an attempt: put a keyed step before it.");
};

template <label Step>
struct parameter_in_rule {
    static_assert(
        in_step<Step, false>,
        "param is for a scenario's require and route: in a rule, use the parameters that its function is given.");
};

template <label Step>
struct nobody_hears_reports {
    static_assert(in_step<Step, false>, "this rule says when to report, but then hears every match: add report(fn).");
};

template <class Event>
struct broadcast_in_keyed_view {
    static_assert(for_type<Event, false>,
                  "a broadcast event has no key, so it has no row in this view: give the view by().");
};

template <class Event>
struct event_lacks_key {
    static_assert(
        for_type<Event, false>,
        "this event type lacks the rule's key: add its member to the field in per(...), or broadcast<T>() it.");
};

}  // namespace misuse
}  // namespace vigil::detail
