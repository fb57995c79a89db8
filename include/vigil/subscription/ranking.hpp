// by_priority(), by_rarity() and the rest: what makes one waiting notice better than another.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include <vigil/subscription/term.hpp>

namespace vigil {
namespace detail::pubsub {

enum class measure : std::uint8_t { priority, type, hierarchy, topic_depth, content, rarity, match };

}  // namespace detail::pubsub

struct [[nodiscard]] rank_criterion {
    detail::pubsub::measure by;
    std::vector<std::string> names{};
    filter content{};
    bool is_reversed = false;

    rank_criterion reversed() const { return {by, names, content, !is_reversed}; }
};

// The highest value of this field first. A notice that has none comes last, reversed or not.
inline rank_criterion by_priority(std::string field = "priority") {
    return {detail::pubsub::measure::priority, {std::move(field)}};
}

// These types, base types or rules in this order, and then the rest.
inline rank_criterion by_type(std::vector<std::string> names) {
    return {detail::pubsub::measure::type, std::move(names)};
}

// The nearest to the root of its hierarchy first.
inline rank_criterion by_type_depth() { return {detail::pubsub::measure::hierarchy}; }
inline rank_criterion by_topic_depth() { return {detail::pubsub::measure::topic_depth}; }

// Those that pass the filter first.
inline rank_criterion by_content(filter content) { return {detail::pubsub::measure::content, {}, std::move(content)}; }

// The type or rule that this subscription has had least of, as of the pull, first.
inline rank_criterion by_rarity() { return {detail::pubsub::measure::rarity}; }

// Matches, and the events that were part of one, first.
inline rank_criterion by_match() { return {detail::pubsub::measure::match}; }

namespace detail::pubsub {

inline constexpr std::size_t most_criteria = 6;

// One for each criterion. The higher the better, and the first difference decides.
using scores = std::array<std::uint64_t, most_criteria>;

// Empty if each name in it means something in one of these sources.
inline std::string problem_with(const rank_criterion& criterion, std::span<const source* const> sources) {
    const auto any_source = [&](const auto& fits) { return std::ranges::any_of(sources, fits); };
    for (const std::string& name : criterion.names) {
        const auto is_named = [&](const source* each) { return each->is_called(name); };
        const auto has_field = [&](const source* each) { return each->field(name) != nullptr; };
        const auto has_number = [&](const source* each) {
            return has_field(each) && each->field(name)->kind() < field_kind::text;
        };
        if (criterion.by == measure::type) {
            if (!any_source(is_named))
                return fmt::format("by_type names \"{}\", which is no type or rule of this subscription", name);
        } else if (!any_source(has_field)) {
            return no_such_field(name, sources);
        } else if (!any_source(has_number)) {
            return fmt::format("by_priority needs a number, a time or an enum, but the field \"{}\" is not one", name);
        }
    }
    return problem_with(criterion.content, sources);
}

inline std::string problem_with(const std::vector<rank_criterion>& criteria, std::span<const source* const> sources) {
    for (const rank_criterion& each : criteria) {
        if (std::string problem = problem_with(each, sources); !problem.empty()) return problem;
    }
    return {};
}

// A criterion bound to one source.
class scorer {
public:
    scorer(const rank_criterion& criterion, const source& from)
        : by_(criterion.by), flip_(criterion.is_reversed ? last_ordinal : 0) {
        if (by_ == measure::hierarchy) fixed_ = ~from.depth;
        if (by_ == measure::content) clauses_ = bind(criterion.content, from);
        if (by_ == measure::type) {
            const auto place =
                std::ranges::find_if(criterion.names, [&](const auto& name) { return from.is_called(name); });
            fixed_ = static_cast<std::uint64_t>(criterion.names.end() - place);
        }
        const field_ref* const field = by_ == measure::priority ? from.field(criterion.names.front()) : nullptr;
        if (field != nullptr && field->kind() < field_kind::text) field_ = *field;
    }

    measure by() const { return by_; }
    std::uint64_t oriented(std::uint64_t score) const { return score ^ flip_; }

    // Rarity is the same for all of one source, and is scored when sources are compared.
    std::uint64_t score(const subject& scored, bool in_match) const {
        switch (by_) {
            case measure::priority:
                return priority_of(scored);
            case measure::match:
                return oriented(in_match ? 1 : 0);
            case measure::topic_depth:
                return scored.topic.empty()
                           ? 0
                           : oriented(~static_cast<std::uint64_t>(1 + std::ranges::count(scored.topic, '/')));
            case measure::content:
                return oriented(
                    std::ranges::any_of(clauses_, [&](const clause& each) { return passes(each, scored); }) ? 1 : 0);
            default:
                return oriented(fixed_);
        }
    }

private:
    // As a double, since one field may be an integer in one type and a real in the next. Times stay exact.
    std::uint64_t priority_of(const subject& scored) const {
        const content found = field_.info != nullptr ? field_.read(scored) : content{};
        const field_kind kind = field_.kind();
        if (!found.present() || !domain_of(kind).holds(found.number)) return 0;
        if (kind == field_kind::real || kind == field_kind::time || kind == field_kind::duration)
            return oriented(found.number);
        return oriented(
            with_number(kind, found.number, [](auto value) { return ordinal_of(static_cast<double>(value)); }));
    }

    measure by_;
    std::uint64_t flip_;
    std::uint64_t fixed_ = 0;
    field_ref field_;
    std::vector<clause> clauses_;
};

}  // namespace detail::pubsub
}  // namespace vigil
