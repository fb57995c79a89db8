// What is checked of a whole pattern as its rule is built. Each operator checks its own place.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vigil/pattern/survey.hpp>

namespace vigil::detail {

// What becomes of attempts that overlap.
enum class overlap : std::uint8_t { all, skip_past_match, one_at_a_time, newest_only, oldest_first };

// As a rule chooses it. The text is in snapshots, so it never changes.
constexpr std::string_view method_of(overlap policy) {
    constexpr std::array<std::string_view, 5> methods{"", ".skip_past_match()", ".one_at_a_time()", ".newest_only()",
                                                      ".oldest_first()"};
    return methods[static_cast<std::size_t>(policy)];
}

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

template <class Nodes>
struct pattern_checker;
template <class... All>
struct pattern_checker<types<All...>> {
    template <class Placed, class Names = flat_map<typename Placed::node::binds, name_of_binding>>
    static constexpr bool reuses_name = (0 + ... + int{names_clash<Placed, All>}) > 1 ||
                                        (Placed::place::is(role::forbidden) && !std::is_same_v<Names, distinct<Names>>);

    template <class Placed, class Node = typename Placed::node, class Place = typename Placed::place>
    using at_node =
        joined<types_if<reuses_name<Placed>, misuse::name_used_twice<label_of<Node>>>,
               std::conditional_t<Place::is(role::stand_in), types<>, typename Node::template misuses<Place>>>;

    template <overlap Policy, class Node, class Place>
    using against_policy = joined<
        types_if<(Policy == overlap::one_at_a_time || Policy == overlap::newest_only) && Node::overlaps &&
                     Place::opens_rule,
                 misuse::policy_loses_matches<label_of<Node>>>,
        types_if<Policy == overlap::newest_only && Node::splits, misuse::newest_only_with_every<label_of<Node>>>,
        types_if<Policy == overlap::oldest_first && (Node::splits || Node::searches) && !Place::is(role::forbidden),
                 misuse::oldest_first_cannot_pair<label_of<Node>>>>;

    using misuses = joined<at_node<All>...>;

    template <overlap Policy>
    using misuses_under = joined<against_policy<Policy, typename All::node, typename All::place>...>;
};

template <class Pattern>
using misuses_of_pattern = joined<types_if<!Pattern::can_open, misuse::nothing_opens<label_of<Pattern>>>,
                                  typename pattern_checker<nodes_of<Pattern>>::misuses>;

template <class Pattern, overlap Policy>
using misuses_of_policy = typename pattern_checker<nodes_of<Pattern>>::template misuses_under<Policy>;

template <class Holder>
void for_each_leaf_of(const Holder& holder, const auto& visit) {
    for_each_item(holder.expressions(), [&](const auto& each) { each.for_each_leaf(visit); });
}

void for_each_view_read_of(const auto& holder, const auto& visit) {
    for_each_leaf_of(holder, [&]<class Leaf>([[maybe_unused]] const Leaf& each) {
        if constexpr (requires { typename Leaf::view_type; }) visit(each);
    });
}

// Those of the pattern, and then those of the actions.
void for_each_view_read_in(const auto& rule, const auto& visit) {
    for_each_node(rule.root, [&](const auto& node, auto) { for_each_view_read_of(node, visit); });
    for_each_item(rule.actions, [&](const auto& action) { for_each_view_read_of(action, visit); });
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
