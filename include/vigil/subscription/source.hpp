// What can be subscribed to: a type of event, or the matches of a rule. Both have names, fields and perhaps a topic.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/subscription/schema.hpp>

namespace vigil::detail::pubsub {

// One event or match, as filters and rankings read it.
struct subject {
    const void* const* parts = nullptr;  // a match's facts, and then each step's latest event or null
    std::string_view topic{};
    const void* event = nullptr;  // in place of the parts
};

// Topics are paths such as services/quotes/invoked.
inline content level_of(std::string_view topic, std::uint32_t level) {
    if (topic.empty()) return {};
    for (; level > 0; --level) {
        const std::size_t slash = topic.find('/');
        if (slash == std::string_view::npos) return {};
        topic.remove_prefix(slash + 1);
    }
    return content::of_text(topic.substr(0, topic.find('/')));
}

// Where a field is in a subject. With no `info` it is a level of the topic.
struct field_ref {
    const field_info* info = nullptr;
    std::uint32_t part = 0;

    field_kind kind() const { return info != nullptr ? info->kind : field_kind::text; }

    VIGIL_INLINE content read(const subject& from) const {
        if (info == nullptr) return level_of(from.topic, part);
        if (from.event != nullptr) return info->read(from.event);
        return from.parts[part] != nullptr ? info->read(from.parts[part]) : content{};
    }

    auto operator<=>(const field_ref&) const = default;
};

struct step_info {
    std::string name;
    const schema* type;

    bool operator==(const step_info&) const = default;
};

struct source {
    bool is_rule = false;
    std::vector<std::string> names;  // its own first
    std::size_t depth = 0;
    bool has_topic = false;
    std::vector<std::pair<std::string, field_ref>> fields;

    explicit source(const schema& type, bool topical = false)
        : names(type.names.begin(), type.names.end()), depth(type.depth), has_topic(topical) {
        add_part({}, type, 0);
    }

    source(std::string rule, const schema& facts, const std::vector<step_info>& steps)
        : is_rule(true), names{std::move(rule)}, has_topic(true) {
        std::uint32_t part = 0;
        add_part({}, facts, part);
        for (const step_info& step : steps) add_part(step.name, *step.type, ++part);
    }

    bool is_called(std::string_view name) const { return std::ranges::find(names, name) != names.end(); }

    const field_ref* field(std::string_view name) const {
        const auto found = std::ranges::find_if(fields, [&](const auto& each) { return each.first == name; });
        return found != fields.end() ? &found->second : nullptr;
    }

private:
    void add_part(std::string_view prefix, const schema& type, std::uint32_t part) {
        for (const field_info& each : type.fields)
            fields.emplace_back(path_to(prefix, each.name), field_ref{&each, part});
    }
};

// For a message: each name once, in order.
inline std::string listed(const std::vector<std::string_view>& names) {
    std::vector<std::string_view> distinct;
    for (const std::string_view name : names) {
        if (std::ranges::find(distinct, name) == distinct.end()) distinct.push_back(name);
    }
    return distinct.empty() ? "none" : fmt::to_string(fmt::join(distinct, ", "));
}

}  // namespace vigil::detail::pubsub
