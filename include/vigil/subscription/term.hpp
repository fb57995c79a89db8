// A filter bound to the fields of one source. Each comparison of numbers becomes an exact range of the field's own
// ordinals, so that mixed types cost nothing per event.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/subscription/filter.hpp>
#include <vigil/subscription/source.hpp>

namespace vigil::detail::pubsub {

struct ordinal_range {
    std::uint64_t low = 0;
    std::uint64_t high = last_ordinal;

    bool empty() const { return low > high; }
    bool holds(std::uint64_t ordinal) const { return low <= ordinal && ordinal <= high; }
};

inline constexpr ordinal_range no_ordinals{1, 0};

// The ordinals that take part in the order, which a NaN's does not.
constexpr ordinal_range domain_of(field_kind kind) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return kind == field_kind::real ? ordinal_range{ordinal_of(-infinity), ordinal_of(infinity)} : ordinal_range{};
}

struct term {
    field_ref field;
    relation how;
    bool on_text;
    ordinal_range range{};  // of a number: what passes, or what fails not_equal. Of a text: all that might pass
    std::string text{};

    VIGIL_INLINE bool passes(const subject& tested) const {
        const content found = field.read(tested);
        if (!found.present()) return false;
        return on_text ? passes(found.text()) : range.holds(found.number) != (how == relation::not_equal);
    }

private:
    bool passes(std::string_view found) const {
        switch (how) {
            case relation::equal:
                return found == text;
            case relation::not_equal:
                return found != text;
            case relation::less:
                return found < text;
            case relation::at_most:
                return found <= text;
            case relation::greater:
                return found > text;
            case relation::at_least:
                return found >= text;
            default:
                return found.find(text) != std::string_view::npos;
        }
    }
};

// All of these must pass.
using clause = std::vector<term>;

VIGIL_INLINE bool passes(const clause& terms, const subject& tested) {
    for (const term& each : terms) {
        if (!each.passes(tested)) return false;
    }
    return true;
}

inline term text_term(field_ref field, relation how, std::string_view text) {
    term made{field, how, true, {}, std::string{text}};
    if (how == relation::less || how == relation::at_most) made.range.high = ordinal_of(text);
    if (how == relation::greater || how == relation::at_least) made.range.low = ordinal_of(text);
    return made;
}

constexpr bool is_plain_number(field_kind kind) {
    return kind == field_kind::integer || kind == field_kind::natural || kind == field_kind::real;
}

auto with_number(field_kind kind, std::uint64_t ordinal, const auto& use) {
    return kind == field_kind::real ? use(real_at(ordinal))
                                    : (kind == field_kind::natural ? use(ordinal) : use(integer_at(ordinal)));
}

// The ordinals of a field of this kind whose numbers are greater than the value, or at least equal to it.
template <class Relation>
ordinal_range ordinals_beyond(field_kind kind, field_kind value_kind, std::uint64_t value) {
    const auto is_beyond = [&](std::uint64_t ordinal) {
        return with_number(kind, ordinal, [&](auto own) {
            return with_number(value_kind, value, [&](auto given) { return compare<Relation>(own, given); });
        });
    };
    ordinal_range found = domain_of(kind);
    if (!is_beyond(found.high)) return no_ordinals;
    if (kind == value_kind) return {is_beyond(value) ? value : value + 1, found.high};
    for (std::uint64_t inside = found.high; found.low < inside;) {
        const std::uint64_t middle = found.low + (inside - found.low) / 2;
        is_beyond(middle) ? inside = middle : found.low = middle + 1;
    }
    return found;
}

inline term number_term(field_ref field, relation how, field_kind value_kind, std::uint64_t value) {
    const ordinal_range all = domain_of(field.kind());
    const auto below = [&](ordinal_range upper) {
        return upper.empty() ? all : (upper.low == all.low ? no_ordinals : ordinal_range{all.low, upper.low - 1});
    };
    const ordinal_range from = ordinals_beyond<std::greater_equal<>>(field.kind(), value_kind, value);
    const ordinal_range above = ordinals_beyond<std::greater<>>(field.kind(), value_kind, value);
    const ordinal_range equal = from.empty() ? no_ordinals : ordinal_range{from.low, below(above).high};
    const std::array by_relation{equal, equal, below(from), below(above), above, from};
    const bool is_nan = !domain_of(value_kind).holds(value);
    const bool is_void = is_nan || (how <= relation::not_equal && below(above).empty());
    return {field, how, false, is_void ? no_ordinals : by_relation.at(static_cast<std::size_t>(how))};
}

inline std::string_view described_kind(field_kind kind) {
    constexpr std::array<std::string_view, 10> words{"a bool",     "a number", "a number", "a number", "a time",
                                                     "a duration", "an enum",  "text",     "a list",   "a class"};
    return words.at(static_cast<std::size_t>(kind));
}

// Gives nothing, and says why in `problem`, if the field cannot be compared so.
inline std::optional<term> bind(const filter::comparison& wanted, field_ref field, std::string& problem) {
    const filter_value& value = wanted.value;
    const field_kind kind = field.kind();
    const auto refusal = [&](const std::string& why) {
        problem = fmt::format("the field \"{}\" is {}, {}", wanted.field, described_kind(kind), why);
        return std::nullopt;
    };
    if (kind >= field_kind::list) return refusal("which a filter cannot read");
    if (kind != field_kind::text && wanted.how == relation::contains) return refusal("but contains needs text");
    if (kind == field_kind::text && value.kind == kind) return text_term(field, wanted.how, value.text);

    if (kind == field_kind::enumeration && value.kind == field_kind::text) {
        std::vector<std::string_view> names;
        for (const auto& [name, number] : field.info->enumerators) {
            if (name == value.text) return number_term(field, wanted.how, kind, ordinal_of(number));
            names.push_back(name);
        }
        return refusal(
            fmt::format("which has no value \"{}\"; its described values are: {}", value.text, listed(names)));
    }
    if (kind == field_kind::enumeration && value.kind == kind && value.type != field.info->type)
        return refusal("so it cannot be compared with another enum");
    const bool takes_numbers = is_plain_number(kind) || kind == field_kind::enumeration;
    if (value.kind != kind && !(takes_numbers && is_plain_number(value.kind)))
        return refusal(fmt::format("so it cannot be compared with {}", described_kind(value.kind)));
    return number_term(field, wanted.how, value.kind, value.ordinal);
}

// An alternative that names a field which the source lacks, or has in another kind, passes nothing and is left out.
inline std::vector<clause> bind(const filter& wanted, const source& from) {
    std::vector<clause> clauses;
    std::string problem;
    for (const filter::alternative& alternative : wanted.alternatives()) {
        clause terms;
        terms.reserve(alternative.size());
        for (const filter::comparison& each : alternative) {
            const field_ref* const field = from.field(each.field);
            if (auto bound = field != nullptr ? bind(each, *field, problem) : std::nullopt)
                terms.push_back(std::move(*bound));
        }
        if (terms.size() == alternative.size()) clauses.push_back(std::move(terms));
    }
    return clauses;
}

inline std::string no_such_field(std::string_view name, std::span<const source* const> sources) {
    std::vector<std::string_view> owners;
    std::vector<std::string_view> fields;
    for (const source* each : sources) {
        owners.emplace_back(each->names.front());
        for (const auto& field : each->fields) fields.emplace_back(field.first);
    }
    return fmt::format("there is no field \"{}\" in {}; the fields are: {}", name, listed(owners), listed(fields));
}

// Empty if each alternative fits at least one of the sources.
inline std::string problem_with(const filter& wanted, std::span<const source* const> sources) {
    for (const filter::alternative& alternative : wanted.alternatives()) {
        std::string problem;
        const auto fits = [&](const source* from, const filter::comparison& each) {
            const field_ref* const field = from->field(each.field);
            return field != nullptr && bind(each, *field, problem);
        };
        const auto fits_all = [&](const source* from) {
            return std::ranges::all_of(alternative, [&](const auto& each) { return fits(from, each); });
        };
        if (alternative.empty() || std::ranges::any_of(sources, fits_all)) continue;

        std::vector<std::string_view> names;
        for (const filter::comparison& each : alternative) {
            problem.clear();
            if (std::ranges::none_of(sources, [&](const source* from) { return fits(from, each); }))
                return problem.empty() ? no_such_field(each.field, sources) : problem;
            names.emplace_back(each.field);
        }
        return fmt::format("no one type or rule has all of the fields {}", listed(names));
    }
    return {};
}

}  // namespace vigil::detail::pubsub
