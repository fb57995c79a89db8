// Rules as a Graphviz graph: event types flow into steps and views, and emitted events flow out.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vigil/engine/emitted.hpp>
#include <vigil/inspect/describe.hpp>

namespace vigil::detail {

// In a label a backslash starts an escape, and an ampersand an entity.
inline std::string dot_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter == '&'                 ? "&amp;"
                  : letter == '\n'              ? "\\n"
                  : letter >= 0 && letter < ' ' ? " "
                                                : std::string(1, letter);
    }
    return quoted + '"';
}

class graph_writer {
public:
    template <any_rule Rule>
    void add(const Rule& rule) {
        const std::string end = fmt::format("r{}", ++rules_);
        nodes_ +=
            fmt::format("  subgraph cluster_{} {{\n    label={};\n    {} [label=\"match\", shape=doublecircle];\n", end,
                        dot_string(rule.name + '\n' + describe_options(rule)), end);
        add_steps(steps_of(rule), end);
        std::set<std::string> views;
        for_each_view_read_in(rule, [&]<class Read>(const Read& read) {
            if (views.insert(read.view.describe()).second)
                add_view<typename Read::view_type::events>(read.view.describe(), end);
        });
        nodes_ += "  }\n";

        for_each_type<emitted_by<Rule>>([&]<class Event> { link(end, event_node(type_name<Event>()), "bold"); });
    }

    std::string text() const {
        std::string events;
        for (const std::string& type : types_) events += fmt::format("  {} [shape=cds];\n", type);
        return fmt::format("digraph vigil {{\n  rankdir=LR;\n  node [shape=box];\n{}{}{}}}\n", events, nodes_, edges_);
    }

private:
    // A node's id is its default label, and the space keeps a type from being taken for one of the other nodes.
    std::string event_node(std::string_view type) { return *types_.insert(dot_string(fmt::format("{} ", type))).first; }

    std::string add_node(const std::string& label, std::string_view shape) {
        std::string id = fmt::format("n{}", ++count_);
        nodes_ += fmt::format("    {} [label={}, shape={}];\n", id, dot_string(label), shape);
        return id;
    }

    void link(const std::string& from, const std::string& to, std::string_view style) {
        edges_ += fmt::format("  {} -> {} [style={}];\n", from, to, style);
    }

    void add_steps(const std::vector<step_summary>& steps, const std::string& end) {
        for (const step_summary& step : steps) {
            const std::string condition = step.condition.empty() ? "" : '\n' + step.condition;
            const std::string id = add_node(fmt::format("{}{}\n({})", step.name, condition, step.mechanism),
                                            step.forbidden ? "octagon" : "box");
            link(event_node(step.type), id, "solid");
            link(id, end, step.forbidden ? "dashed, arrowhead=tee" : "solid");
        }
    }

    template <class Events>
    void add_view(const std::string& label, const std::string& end) {
        const std::string id = add_node(label, "cylinder");
        for_each_type<Events>([&]<class Event> { link(event_node(type_name<Event>()), id, "solid"); });
        link(id, end, "dotted");
    }

    std::set<std::string> types_;
    std::string nodes_;
    std::string edges_;
    std::size_t rules_ = 0;
    std::size_t count_ = 0;
};

}  // namespace vigil::detail

namespace vigil::inspect {

std::string graph(const vigil::detail::any_rule auto&... rules) {
    vigil::detail::graph_writer writer;
    (writer.add(vigil::detail::checked(rules)), ...);
    return writer.text();
}

}  // namespace vigil::inspect
