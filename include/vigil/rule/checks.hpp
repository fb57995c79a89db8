// What is checked of a whole pattern as its rule is built. Each operator checks its own place.
#pragma once

#include <cstdint>
#include <vigil/pattern/survey.hpp>

namespace vigil::detail {

// What becomes of attempts that overlap.
enum class overlap : std::uint8_t { all, skip_past_match, one_at_a_time, newest_only, oldest_first };

// Forbidden steps bind nothing, so two of them may share a name.
template <class A, class B>
inline constexpr bool names_clash = false;
template <class NameA, class ConditionA, class PlaceA, class NameB, class ConditionB, class PlaceB>
inline constexpr bool
    names_clash<placed<event_step<NameA, ConditionA>, PlaceA>, placed<event_step<NameB, ConditionB>, PlaceB>> =
        NameA::text.view() == NameB::text.view() && !PlaceA::is(role::forbidden) && !PlaceA::is(role::stand_in) &&
        !PlaceB::is(role::stand_in);

template <class Binding>
using name_of_binding = types<typename Binding::name>;

template <class Placed, class... All>
auto check_node() {
    using node = typename Placed::node;
    using names = flat_map<typename node::binds, name_of_binding>;
    static_assert(in_step < label_of<node>,
                  (0 + ... + int{names_clash<Placed, All>}) <= 1 &&
                      (!Placed::place::is(role::forbidden) || std::is_same_v<names, distinct<names>>) >,
                  "two steps have this name: declare another, as in event<T, \"other\">.");
    if constexpr (!Placed::place::is(role::stand_in)) node::template check<typename Placed::place>();
}

template <class Pattern>
auto check_pattern() {
    static_assert(in_step<label_of<Pattern>, Pattern::can_open>,
                  "nothing can open this pattern: start it with an event, as in sequence(order, not_within(d, ack)).");
    []<class... Nodes>(types<Nodes...>*) {
        (check_node<Nodes, Nodes...>(), ...);
    }(static_cast<nodes_of<Pattern>*>(nullptr));
}

template <overlap Policy, class Node, class Place>
auto check_policy_on() {
    constexpr bool keeps_one = Policy == overlap::one_at_a_time || Policy == overlap::newest_only;
    static_assert(
        in_step<label_of<Node>, !(keeps_one && Node::overlaps && Place::opens_rule)>,
        "one_at_a_time and newest_only lose matches of a pattern that opens with count_in_window, consecutive "
        "or repeat: use skip_past_match.");
    static_assert(in_step<label_of<Node>, !(Policy == overlap::newest_only && Node::splits)>,
                  "newest_only would drop the attempts that every splits off: end the original with unless instead.");
    static_assert(in_step<label_of<Node>, !(Policy == overlap::oldest_first && (Node::splits || Node::searches) &&
                                            !Place::is(role::forbidden))>,
                  "oldest_first cannot pair off with every, count_in_window or consecutive: use another policy.");
}

template <overlap Policy, class Pattern>
auto check_policy() {
    []<class... Nodes>(types<Nodes...>*) {
        (check_policy_on<Policy, typename Nodes::node, typename Nodes::place>(), ...);
    }(static_cast<nodes_of<Pattern>*>(nullptr));
}

template <class Holder>
void for_each_leaf_of(const Holder& holder, const auto& visit) {
    hana::for_each(holder.expressions(), [&](const auto& each) { each.for_each_leaf(visit); });
}

void validate_expressions(const auto& holder, const validator& valid) {
    for_each_leaf_of(holder, [&](const auto& each) {
        if constexpr (requires { each.validate(valid); }) each.validate(valid);
    });
}

void validate_pattern(const pattern auto& root, const validator& valid) {
    for_each_node(root, [&]<class Place>(const auto& node, Place) {
        node.template validate<Place>(valid);
        validate_expressions(node, valid);
    });
}

}  // namespace vigil::detail
