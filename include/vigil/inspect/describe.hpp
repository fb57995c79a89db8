// A rule as text, with the mechanism chosen for each step.
#pragma once

#include <string>
#include <string_view>
#include <vector>
#include <vigil/engine/engine.hpp>

namespace vigil::detail {

struct step_summary {
    std::string name;
    std::string_view type;
    std::string condition;  // empty if it has none
    std::string mechanism;
    bool forbidden;
};

template <class Rule, class Place, class Step>
std::string mechanism_of([[maybe_unused]] const Step& step) {
    using term = index_term<decltype(Step::condition), typename Step::name>;
    if constexpr (plan<Rule>::can_share) {
        return "shared by a key's attempts";
    } else if constexpr (Place::is(role::only_opens) && !Place::is(role::forbidden)) {
        return "opens attempts";
    } else if constexpr (!is_waited_for<placed<Step, Place>> || !plan<Rule>::template is_unique<Step> ||
                         term::kind == index_kind::none) {
        return "list of waiting attempts";
    } else {
        return fmt::format("{} index on {}", term::kind == index_kind::ordered ? "ordered" : "hash",
                           describe(term::term(step.condition)));
    }
}

template <any_rule Rule>
std::vector<step_summary> steps_of(const Rule& rule) {
    std::vector<step_summary> steps;
    for_each_node(rule.root, [&]<class Node, class Place>([[maybe_unused]] const Node& node, Place) {
        if constexpr (is_event_step<Node>) {
            const std::string name{Node::name::text.view()};
            std::string mechanism = mechanism_of<Rule, Place>(node);
            if (!Place::is(role::stand_in)) {
                const bool plain = std::is_same_v<decltype(node.condition), always>;
                steps.push_back({name, type_name<input_of<Node>>(), plain ? "" : describe(node.condition), mechanism,
                                 Place::is(role::forbidden)});
            } else {
                step_summary& original = *std::ranges::find(steps, name, &step_summary::name);
                if (original.mechanism != mechanism) original.mechanism += "; when it alone is missing, " + mechanism;
            }
        }
    });
    return steps;
}

template <any_rule Rule>
std::string describe_options(const Rule& rule) {
    using fields = typename Rule::key_fields;
    std::string text =
        size_of<fields> == 0 ? ".global()" : fmt::format(".per({})", describe_fields(static_cast<fields*>(nullptr)));
    for_each_type<typename Rule::broadcast_types>(
        [&]<class Event> { text += fmt::format(".broadcast<{}>()", type_name<Event>()); });
    text += method_of(Rule::policy);
    hana::for_each(rule.actions, [&](const auto& action) { text += action.describe(); });
    return text;
}

}  // namespace vigil::detail

namespace vigil::inspect {

template <vigil::detail::any_rule Rule>
std::string describe(const Rule& given) {
    const auto rule = vigil::detail::checked(given);
    std::string text = fmt::format("rule(\"{}\", {}){}\n", rule.name, rule.root.describe(), describe_options(rule));
    for (const auto& step : steps_of(rule)) text += fmt::format("  {}: {}\n", step.name, step.mechanism);
    return text;
}

}  // namespace vigil::inspect
