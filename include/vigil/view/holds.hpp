// holds(c) completes when a condition on views is true, and holds(c, d) when it has been for d without a break.
#pragma once

#include <vigil/pattern/survey.hpp>
#include <vigil/view/view.hpp>

namespace vigil {
namespace detail {

template <class Leaf>
struct leaf_views {
    using reads = types<>;
    using events = types<>;
};
template <reads_view Leaf>
struct leaf_views<Leaf> {
    using reads = types<Leaf>;
    using events = typename Leaf::view_type::events;
};

template <class Leaf>
using if_view_read = typename leaf_views<Leaf>::reads;
template <class Leaf>
using events_viewed_by = typename leaf_views<Leaf>::events;

template <class Read>
using if_earlier = types_if<Read::view_type::is_earlier, misuse::holds_on_earlier<"holds">>;

struct at_once {
    static constexpr tuple<> expressions() { return {}; }
    template <class Place>
    using misuses = types<>;
    static void validate(const validator&, std::string_view) {}
};

template <expression Condition, class Span>
struct holds_pattern : pattern_base<holds_pattern<Condition, Span>> {
    using inputs = joined<distinct<flat_map<typename Condition::leaves, events_viewed_by>>, types<instant>>;
    using watched_reads = flat_map<typename Condition::leaves, if_view_read>;

    template <class Place>
    using overhears = inputs;

    static constexpr bool can_open = true;
    static constexpr bool has_timer = !std::is_same_v<Span, at_once>;
    static constexpr bool watches_views = true;

    // The engine can tell when a condition turns true only if it is the same for every attempt.
    static constexpr bool opens_on_turning = []<class... Leaves>(types<Leaves...>*) {
        return ((reads_view<Leaves> || !Leaves::template needs<void>.bound) && ...);
    }(static_cast<typename Condition::leaves*>(nullptr));

    struct state {
        timestamp deadline = never;
        bool holding = false;
        bool anchored = false;

        bool operator==(const state&) const = default;
    };

    Condition condition;
    Span span;

    constexpr holds_pattern(Condition given, Span length) : condition(std::move(given)), span(std::move(length)) {}

    constexpr auto expressions() const { return hana::concat(hana::make_basic_tuple(condition), span.expressions()); }

    template <class Place>
    using misuses = joined<types_if<size_of<watched_reads> == 0, misuse::holds_without_view<"holds">>,
                           types_if<!has_timer && Place::is(role::in_round), misuse::holds_in_round<"holds">>,
                           flat_map<watched_reads, if_earlier>,
                           types_if<Condition::template needs<void>.clock, misuse::holds_on_period<"holds">>,
                           misuses_in<Condition, Place>, typename Span::template misuses<Place>>;

    template <class Place>
    void validate(const validator& valid) const {
        span.validate(valid, "holds");
    }

    static constexpr std::string_view spelling = "holds";

    std::string describe() const {
        if constexpr (has_timer) {
            return fmt::format("holds({}, {})", detail::describe(condition), span.describe());
        } else {
            return fmt::format("holds({})", detail::describe(condition));
        }
    }

    template <class Context>
    outcome on_start(state& s, const Context& cx) const {
        s = {};
        return Context::opening ? outcome::waiting() : test(s, cx);
    }

    template <class Input, class Context>
    outcome on_input(state& s, const Input&, const Context& cx) const {
        if constexpr (Context::opening) {
            if constexpr (has<inputs, Input>) {
                s.anchored = opens_on_turning ? cx.host.has_turned_true(&condition) : cx.holds(condition);
            }
            if (Context::place::is(role::only_opens) && !s.anchored) return outcome::waiting();
            return test(s, cx).binding(s.anchored);
        } else {
            return has<inputs, Input> ? test(s, cx) : outcome::waiting();
        }
    }

    static void waits(const state& s, auto& agenda, const auto& cx) {
        if (s.holding) agenda.wake_at(s.deadline);
        overhear<inputs>(agenda, cx);
    }

private:
    outcome test(state& s, const auto& cx) const {
        const bool held = std::exchange(s.holding, cx.holds(condition));
        if (!s.holding) return s.anchored ? outcome::abandonment() : outcome::waiting();
        if constexpr (has_timer) {
            if (!held) return arm(s.deadline, span, cx);
            if (cx.now() < s.deadline) return outcome::waiting();
        }
        return outcome::completion();
    }
};

}  // namespace detail

template <class Condition>
[[nodiscard]] constexpr auto holds(Condition condition) {
    static_assert(detail::expression<Condition>,
                  "holds needs an expression on views, not a step or a callable: write holds(recent.count() > 3).");
    return detail::holds_pattern<Condition, detail::at_once>{std::move(condition), {}};
}

template <class Condition, class Span>
[[nodiscard]] constexpr auto holds(Condition condition, Span span) {
    return detail::holds_pattern<Condition, detail::span_for<Span>>{holds(std::move(condition)).condition,
                                                                    detail::as_span(std::move(span))};
}

}  // namespace vigil
