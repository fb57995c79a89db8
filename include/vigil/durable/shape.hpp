// The shape of a rule as text: what must stay the same for its state to be kept. It has no run-time values, and every
// compiler gives the same. The text is in the files, so it never changes.
#pragma once

#include <vigil/engine/plan.hpp>
#include <vigil/record/values.hpp>

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace vigil::durable::detail {

namespace core = vigil::detail;

// `name(a, b)`
[[nodiscard]] std::string as_call(std::string_view name, const std::vector<std::string>& arguments);

template <class Shaped>
std::string shape_of(const Shaped& shaped);

std::vector<std::string> shapes_of(const auto& items) {
    std::vector<std::string> shapes;
    core::hana::for_each(items, [&](const auto& item) { shapes.push_back(shape_of(item)); });
    return shapes;
}

template <class... Fields>
std::vector<std::string> names_of(core::types<Fields...>* /*list*/) {
    return {core::describe(Fields{})...};
}

template <class Operation, class... Operands>
std::string shape_of_expression(const core::operation<Operation, Operands...>& whole) {
    return as_call(core::notation_of<Operation>.symbol, shapes_of(whole.operands));
}

template <class View, class Column, class... Arguments>
std::string shape_of_expression(const core::view_read<View, Column, Arguments...>& read) {
    return shape_of(read.view) + '.' + Column::name();
}

// A leaf that holds nothing is all shape, and any other is a value.
template <class Leaf>
std::string shape_of_expression(const Leaf& leaf) {
    using core::describe;
    if constexpr (std::is_empty_v<Leaf>) {
        return describe(leaf);
    } else {
        return "?";
    }
}

template <class Window, class Key, bool Earlier, class... Steps>
std::string shape_of_view(const core::basic_view<Window, Key, Earlier, Steps...>& view) {
    constexpr std::array<std::string_view, 4> windows{".latest()", ".last(n)", ".batch(d)", ".last(d)"};
    std::string shape = as_call("view", shapes_of(view.steps));
    if constexpr (!std::is_same_v<Key, core::rule_key>) shape += as_call(".by", names_of(static_cast<Key*>(nullptr)));
    return (shape += windows[2 * Window::timed + Window::slides]) += Earlier ? ".earlier()" : "";
}

template <class Node>
std::string shape_of_pattern(const Node& node) {
    if constexpr (core::is_event_step<Node>) {
        std::string step =
            fmt::format("{}:{}", Node::name::text.view(), record::detail::name_of<typename Node::name::event>());
        if constexpr (!std::is_same_v<decltype(node.condition), core::always>)
            step += as_call(".where", shapes_of(node.expressions()));
        return step;
    } else {
        std::vector<std::string> arguments = shapes_of(node.parts);
        arguments.resize(Node::written_parts);
        for (std::string& each : shapes_of(node.expressions())) arguments.push_back(std::move(each));
        if constexpr (requires { node.fixed_values(); }) arguments.push_back(node.fixed_values());
        return as_call(core::plain_name_of<Node>(), arguments);
    }
}

template <class Rule>
std::string shape_of_rule(const Rule& rule) {
    using plan = core::plan<Rule>;
    std::string shape =
        shape_of(rule.root) + as_call(".per", names_of(static_cast<typename Rule::key_fields*>(nullptr)));
    core::for_each_type<typename Rule::broadcast_types>(
        [&]<class Event> { shape += as_call(".broadcast", {record::detail::name_of<Event>()}); });
    shape += core::method_of(Rule::policy);
    core::hana::for_each(rule.actions, [&](const auto& action) {
        core::for_each_view_read_of(action, [&](const auto& read) { shape += as_call(".keep", {shape_of(read)}); });
    });
    core::for_each_type<typename plan::warning_names>(
        [&]<class Name> { shape += fmt::format(".warn_at({})", Name::text.view()); });
    return fmt::format("{}{}{}{}{}", shape, plan::cools_down ? " +cooldown" : "",
                       plan::hears_reports ? " +reports" : "",
                       plan::enrols          ? " +instances"
                       : plan::has_lifecycle ? " +ends"
                                             : "",
                       plan::can_share ? " +merged" : "");
}

// Of a rule, a pattern, a view, an expression or a field.
template <class Shaped>
std::string shape_of(const Shaped& shaped) {
    if constexpr (core::any_rule<Shaped>) {
        return shape_of_rule(shaped);
    } else if constexpr (core::pattern<Shaped>) {
        return shape_of_pattern(shaped);
    } else if constexpr (core::expression<Shaped>) {
        return shape_of_expression(shaped);
    } else if constexpr (core::any_field<Shaped>) {
        return core::describe(shaped);
    } else {
        return shape_of_view(shaped);
    }
}

}  // namespace vigil::durable::detail
