// not_within(d, q) completes d after its start, and fails if q occurs before that.
#pragma once

#include <vigil/pattern/lookout.hpp>
#include <vigil/pattern/timed.hpp>

namespace vigil {
namespace detail {

template <class Span, pattern Forbidden>
struct not_within_pattern : timed_base<not_within_pattern<Span, Forbidden>, Span, Forbidden> {
    using timed_base<not_within_pattern, Span, Forbidden>::timed_base;
    using guard = lookout<Forbidden, 0>;

    using binds = types<>;
    using binds_early = types<>;
    using steady_steps = typename guard::steady_steps;

    template <class Place>
    using overhears = typename guard::overhears;

    template <class Place, std::size_t>
    using place_of = typename guard::template place_in<Place>;

    template <class Place>
    static constexpr bool waits_once = std::is_same_v<Span, fixed_span> && !Place::is(role::forbidden);

    static constexpr bool can_open = false;
    static constexpr bool may_complete_at_start = false;
    static constexpr std::string_view spelling = "not_within";

    struct state {
        timestamp deadline;
        [[no_unique_address]] typename guard::state searches;

        bool operator==(const state&) const = default;
    };

    template <class Place>
    using misuses = joined<typename Span::template misuses<Place>, misuses_of_forbidden<Forbidden>>;

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        guard::start(s.searches);
        return arm(s.deadline, this->span, cx);
    }

    template <class Context>
    VIGIL_INLINE outcome on_input(state& s, const auto& input, const Context& cx) const {
        if constexpr (!Context::opening) {
            if (has_come(s.deadline, input, cx)) return outcome::completion();
            if (guard::sees(*this, s.searches, input, cx)) return outcome::failure(cause::forbidden);
        }
        return outcome::waiting();
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        agenda.wake_at(s.deadline);
        guard::waits(*this, s.searches, agenda, cx);
    }
};

}  // namespace detail

template <class Span, class Forbidden>
[[nodiscard]] constexpr auto not_within(Span span, Forbidden forbidden) {
    static_assert(!detail::pattern<Span>, "not_within takes the span first: write not_within(500ms, ack).");
    detail::require_patterns<Forbidden>();
    return detail::not_within_pattern<detail::span_for<Span>, Forbidden>{detail::as_span(std::move(span)),
                                                                         std::move(forbidden)};
}

template <detail::pattern Forbidden>
constexpr auto not_within(const Forbidden&) {
    static_assert(detail::for_type<Forbidden, false>,
                  "not_within needs a span to wait: write not_within(500ms, ack), or put unless(ack) on a later step.");
}

}  // namespace vigil
