// after(d) completes d after its start.
#pragma once

#include <vigil/pattern/timed.hpp>

namespace vigil {
namespace detail {

template <class Span>
struct after_pattern : timed_base<after_pattern<Span>, Span> {
    using timed_base<after_pattern, Span>::timed_base;
    using state = timestamp;

    template <class Place>
    static constexpr bool waits_once = std::is_same_v<Span, fixed_span> && !Place::is(role::forbidden);

    static constexpr bool may_complete_at_start = false;
    static constexpr std::string_view spelling = "after";

    VIGIL_INLINE outcome on_start(state& deadline, const auto& cx) const { return arm(deadline, this->span, cx); }

    VIGIL_INLINE static outcome on_input(state& deadline, const auto& input, const auto& cx) {
        return has_come(deadline, input, cx) ? outcome::completion() : outcome::waiting();
    }

    VIGIL_INLINE static void waits(const state& deadline, auto& agenda, const auto&) { agenda.wake_at(deadline); }
};

}  // namespace detail

template <class Span>
[[nodiscard]] constexpr auto after(Span span) {
    return detail::after_pattern<detail::span_for<Span>>{detail::as_span(std::move(span))};
}

}  // namespace vigil
