// What a subscriber wants to hear of, or a query to find: which events or matches, on what topic, with what content.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/subscription/term.hpp>

namespace vigil {
namespace detail::pubsub {

inline constexpr std::ptrdiff_t most_topic_levels = 64;

struct selection {
    bool events = false;
    bool matches = false;
    std::string name{};   // of a type, a base type or a rule; empty for any
    std::string topic{};  // empty for any
    filter content{};
    std::vector<bool> types{};  // if the type was given as one, which of the listed types derive from it

    bool operator==(const selection&) const = default;

    // Sources are numbered with the listed types first.
    bool covers(const source& from, std::size_t number) const {
        if (!(from.is_rule ? matches : events) || (!topic.empty() && !from.has_topic)) return false;
        return types.empty() ? name.empty() || from.is_called(name) : types[number];
    }

    std::vector<const source*> covered_among(std::span<const source* const> sources) const {
        std::vector<const source*> covered;
        for (std::size_t number = 0; number < sources.size(); ++number) {
            if (covers(*sources[number], number)) covered.push_back(sources[number]);
        }
        return covered;
    }

    // A level that is * needs only to be there.
    clause topic_terms() const {
        clause terms;
        for (std::uint32_t level = 0; level_of(topic, level).present(); ++level) {
            const std::string_view word = level_of(topic, level).text();
            terms.push_back(word == "*" ? text_term({nullptr, level}, relation::contains, {})
                                        : text_term({nullptr, level}, relation::equal, word));
        }
        return terms;
    }

    // Throws `error` unless it makes sense for these sources. Returns those that it covers. Until a rule comes, the
    // Facts that every match has stand for one.
    template <class Facts>
    std::vector<const source*> check(std::span<const source* const> sources) const {
        std::vector<const source*> covered = covered_among(sources);
        static const source any_rule{"any match", schema_of<Facts>(), {}};
        if (matches && name.empty() && std::ranges::none_of(covered, &source::is_rule)) covered.push_back(&any_rule);
        if (covered.empty()) refuse_name(sources);
        refuse_if(problem_with(content, covered));
        return covered;
    }

private:
    [[noreturn]] void refuse_name(std::span<const source* const> sources) const {
        std::vector<std::string_view> known;
        for (const source* each : sources) {
            if (each->is_rule == matches) known.insert(known.end(), each->names.begin(), each->names.end());
        }
        if (!topic.empty() && (name.empty() || std::ranges::find(known, name) != known.end()))
            refuse("these events have no topic: give them a `topic` member, or define event_topic(const Event&)");
        refuse(
            fmt::format("there is no {} \"{}\"; there are: {}", matches ? "rule" : "event type", name, listed(known)));
    }
};

inline std::string checked_topic(std::string topic) {
    if (topic.empty() || topic.front() == '/' || topic.back() == '/' || topic.find("//") != std::string::npos)
        refuse(fmt::format("the topic \"{}\" has an empty level: write it as services/quotes", topic));
    if (std::ranges::count(topic, '/') >= most_topic_levels)
        refuse(fmt::format("a topic may have {} levels", most_topic_levels));
    return topic;
}

inline std::string checked_name(std::string name) {
    if (name.empty()) refuse("the name of a type or a rule cannot be empty");
    return name;
}

}  // namespace detail::pubsub

// Each method returns a narrower interest.
template <class Type = void>
struct [[nodiscard]] interest {
    detail::pubsub::selection wanted;

    interest where(filter content) const {
        interest narrower = *this;
        narrower.wanted.content &= std::move(content);
        return narrower;
    }

    interest where(std::string field, std::string_view comparison, filter_value value) const {
        return where(vigil::where(std::move(field), comparison, std::move(value)));
    }

    // That topic and all below it. A level that is * stands for any one level.
    interest on_topic(std::string topic) const {
        interest narrower = *this;
        narrower.wanted.topic = detail::pubsub::checked_topic(std::move(topic));
        return narrower;
    }

    template <class... Events>
    detail::pubsub::selection among() && {
        if constexpr (!std::is_void_v<Type>) {
            static_assert(detail::for_type<Type, (std::is_base_of_v<Type, Events> || ...)>,
                          "neither this type nor one derived from it is listed: add it to broker<...> or store<...>.");
            wanted.types = {std::is_base_of_v<Type, Events>...};
        }
        return std::move(wanted);
    }
};

// The events of this type, and of the types derived from it.
template <class Type>
interest<Type> events_of() {
    return {{.events = true}};
}

inline interest<> events_of(std::string type) {
    return {{.events = true, .name = detail::pubsub::checked_name(std::move(type))}};
}

inline interest<> matches_of(std::string rule) {
    return {{.matches = true, .name = detail::pubsub::checked_name(std::move(rule))}};
}

inline interest<> all_events() { return {{.events = true}}; }
inline interest<> all_matches() { return {{.matches = true}}; }
inline interest<> everything() { return {{.events = true, .matches = true}}; }
inline interest<> on_topic(std::string topic) { return everything().on_topic(std::move(topic)); }

}  // namespace vigil
