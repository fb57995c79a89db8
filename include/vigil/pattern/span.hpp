// The spans of time that patterns take: a duration, a timetable, or something computed from the match so far.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vigil/condition/describe.hpp>
#include <vigil/core/timetable.hpp>
#include <vigil/pattern/outcome.hpp>

namespace vigil::detail {

// Says what is wrong with a rule's run-time values, as the rule is built.
struct validator {
    std::string_view rule;

    void require(bool valid, std::string_view what, std::string_view problem) const {
        if (!valid) raise(error{error_kind::invalid_rule, rule, fmt::format("{} {}", what, problem)});
    }
};

struct fixed_span {
    std::chrono::nanoseconds length;

    VIGIL_INLINE timestamp next_after(timestamp start) const { return later_by(start, length); }
    VIGIL_INLINE std::optional<timestamp> deadline(const auto& cx) const { return next_after(cx.now()); }
    constexpr tuple<> expressions() const { return {}; }
    std::string describe() const { return detail::describe(length); }

    template <class Place>
    using misuses = types<>;
    void validate(const validator& valid, std::string_view what) const {
        valid.require(length.count() > 0, what, "needs a positive duration");
    }
    bool operator==(const fixed_span&) const = default;
};

template <timetable Table>
struct scheduled_span {
    Table table;

    VIGIL_INLINE timestamp next_after(timestamp start) const {
        return std::max(table.next_after(start), later_by(start, std::chrono::nanoseconds{1}));
    }

    // Nothing if the calendar does not reach so far, which is then an error of the rule.
    VIGIL_INLINE std::optional<timestamp> deadline(const auto& cx) const {
        std::optional<timestamp> due;
        cx.host.guard([&]() VIGIL_INLINED { due = next_after(cx.now()); });
        return due;
    }
    constexpr tuple<> expressions() const { return {}; }
    std::string describe() const { return table.describe(); }

    template <class Place>
    using misuses = types<>;
    void validate([[maybe_unused]] const validator& valid, [[maybe_unused]] std::string_view what) const {
        if constexpr (requires { table.validate(valid, what); }) table.validate(valid, what);
    }
    bool operator==(const scheduled_span&) const = default;
};

// A span that needs no match.
template <class T>
concept clock_span = is_duration<T> || timetable<T>;

template <expression Expression>
struct computed_span {
    Expression length;

    // Nothing if the computation failed, which is then an error of the rule.
    VIGIL_INLINE std::optional<timestamp> deadline(const auto& cx) const {
        std::optional<timestamp> due;
        cx.host.guard([&]() VIGIL_INLINED {
            const auto value = length.eval(cx.reading_of(no_candidate{}));
            static_assert(is_duration<known_type<decltype(value)>>,
                          "a computed span must be a duration: return one such as m[order].ttl * 1ms.");
            if (!is_known(value)) raise<std::domain_error>("a computed duration is unknown; give it a value_or");
            due = later_by(cx.now(), std::max(to_nanoseconds(known(value)), std::chrono::nanoseconds{1}));
        });
        return due;
    }
    constexpr auto expressions() const { return hana::make_basic_tuple(length); }
    std::string describe() const { return detail::describe(length); }

    template <class Place>
    using misuses = misuses_in<Expression, Place>;
    void validate(const validator&, std::string_view) const {}
};

template <class Span>
constexpr auto as_span(Span span) {
    static_assert(std::is_class_v<Span> && !is_system_time<Span>,
                  "this needs a span of time: pass one such as 500ms, or a function of the match that returns one.");
    if constexpr (is_duration<Span>) {
        return fixed_span{to_nanoseconds(span)};
    } else if constexpr (timetable<Span>) {
        return scheduled_span<Span>{std::move(span)};
    } else if constexpr (expression<Span>) {
        return computed_span<Span>{std::move(span)};
    } else if constexpr (std::is_class_v<Span> && !is_system_time<Span>) {
        return computed_span<match_call<Span, false>>{match_call<Span, false>{std::move(span)}};
    } else {
        return fixed_span{};
    }
}

template <class Span>
using span_for = decltype(as_span(std::declval<Span>()));

// Starts a timer: sets `deadline`, and says whether the pattern can go on.
VIGIL_INLINE outcome arm(timestamp& deadline, const auto& span, const auto& cx) {
    const std::optional<timestamp> due = span.deadline(cx);
    deadline = due.value_or(never);
    return due ? outcome::waiting() : outcome::failure(cause::error);
}

}  // namespace vigil::detail
