// Facts about a whole pattern, gathered from its operators without knowing any by name.
#pragma once

#include <vigil/pattern/event.hpp>

namespace vigil::detail {

template <class Node, class Place>
struct placed {
    using node = Node;
    using place = Place;
};

template <class Pattern, class Place, class Parts = typename Pattern::part_types,
          class Indexes = std::make_index_sequence<size_of<Parts>>>
struct placement;
template <class Pattern, class Place, class... Parts, std::size_t... Is>
struct placement<Pattern, Place, types<Parts...>, std::index_sequence<Is...>> {
    using type = joined<types<placed<Pattern, Place>>,
                        typename placement<Parts, typename Pattern::template place_of<Place, Is>>::type...>;
};

// Every operator of a pattern with its place, parents first.
template <class Pattern, class Place = root_place>
using nodes_of = typename placement<Pattern, Place>::type;

// Calls visit(node, place) in the same order.
template <class Place = root_place, class Pattern>
void for_each_node(const Pattern& root, const auto& visit) {
    visit(root, Place{});
    for_each_index<size_of<typename Pattern::part_types>>([&]<std::size_t I> {
        for_each_node<typename Pattern::template place_of<Place, I>>(root.template part<I>(), visit);
    });
}

template <class Pattern>
bool can_resume_all(const Pattern& root, const Pattern& old) {
    bool can = root.can_resume(old);
    for_each_index<size_of<typename Pattern::part_types>>(
        [&]<std::size_t I> { can = can && can_resume_all(root.template part<I>(), old.template part<I>()); });
    return can;
}

// The run-time values that are part of a pattern's shape.
std::string fixed_values_of(const auto& root) {
    std::string all;
    for_each_node(root, [&]([[maybe_unused]] const auto& node, auto) {
        if constexpr (requires { node.fixed_values(); }) (all += node.fixed_values()) += ';';
    });
    return all;
}

template <class Node, class Pattern>
inline constexpr std::size_t occurrences = []<class... Parts>(types<Parts...>*) {
    return (std::size_t{std::is_same_v<Node, Pattern>} + ... + occurrences<Node, Parts>);
}(static_cast<typename Pattern::part_types*>(nullptr));

// The one node of this type. The path to it is found at compile time.
template <class Node, class Pattern>
VIGIL_INLINE const Node& find_node(const Pattern& root) {
    if constexpr (std::is_same_v<Node, Pattern>) {
        return root;  // NOLINT(bugprone-return-const-ref-from-parameter): a running rule's pattern
    } else {
        constexpr std::size_t holder = []<class... Parts>(types<Parts...>*) {
            return index_in<types<std::bool_constant<occurrences<Node, Parts> != 0>...>, std::true_type>;
        }(static_cast<typename Pattern::part_types*>(nullptr));
        return find_node<Node>(root.template part<holder>());
    }
}

template <class Expressions>
struct leaves_in;
template <class... Expressions>
struct leaves_in<tuple<Expressions...>> {
    using type = joined<typename Expressions::leaves...>;
};

template <class Node>
using leaves_of_node = typename leaves_in<decltype(std::declval<const Node&>().expressions())>::type;

template <class Node>
struct own_name {
    using type = void;
    using events = types<>;
};
template <class Name, class Condition>
struct own_name<event_step<Name, Condition>> {
    using type = Name;
    using events = types<typename Name::event>;
};

template <class Placed>
using inputs_of_node = joined<typename own_name<typename Placed::node>::events,
                              typename Placed::node::template overhears<typename Placed::place>>;

template <class Input>
using if_event = types_if<!is_instant<Input>, Input>;

// Every input that can move a pattern, other than its own deadlines.
template <class Pattern>
using inputs_of = distinct<flat_map<nodes_of<Pattern>, inputs_of_node>>;

template <class Node>
inline constexpr bool node_remembers = []<class... Leaves>(types<Leaves...>*) {
    return (Leaves::template needs<typename own_name<Node>::type>.bound || ...);
}(static_cast<leaves_of_node<Node>*>(nullptr));

// If no condition reads what is bound, two attempts in equal states have the same future.
template <class Pattern>
inline constexpr bool forgetful = std::equality_comparable<state_of<Pattern>> && []<class... Nodes>(types<Nodes...>*) {
    return (!node_remembers<typename Nodes::node> && ...);
}(static_cast<nodes_of<Pattern>*>(nullptr));

// The name of a pattern's first step, for compile errors.
template <class Pattern>
consteval auto first_label() {
    if constexpr (is_event_step<Pattern>) {
        return Pattern::name::text;
    } else if constexpr (size_of<typename Pattern::part_types> != 0) {
        return first_label<front_of<typename Pattern::part_types>>();
    } else {
        return label{""};
    }
}

template <class Pattern>
inline constexpr auto label_of = first_label<Pattern>();

}  // namespace vigil::detail
