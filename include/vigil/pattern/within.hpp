// p.within(d) completes when p does, if that is before start + d.
// Timers fire before events, so an event stamped start + d is too late.
#pragma once

#include <vigil/pattern/survey.hpp>
#include <vigil/pattern/timed.hpp>

namespace vigil::detail {

template <pattern Inner, class Span>
struct within_pattern : timed_base<within_pattern<Inner, Span>, Span, Inner> {
    using binds_on_opening = typename Inner::binds_on_opening;
    using closing_name = typename Inner::closing_name;
    using steady_steps = typename Inner::steady_steps;

    template <class Place, std::size_t>
    using place_of = typename Place::template part<Place::roles & role::outermost>;

    // An outermost span is read with the opening event bound.
    template <class Place>
    using place_of_span = std::conditional_t<Place::is(role::may_open), place_while_pending<Place, Inner>, Place>;

    template <class Place>
    static constexpr bool waits_once = std::is_same_v<Span, fixed_span> && !Place::is(role::forbidden);

    static constexpr bool may_complete_at_start = Inner::may_complete_at_start;
    static constexpr std::string_view spelling = "within";

    struct state {
        [[no_unique_address]] state_of<Inner> inner;
        timestamp deadline;

        bool operator==(const state&) const = default;
    };

    constexpr within_pattern(Inner inner, Span allowed)
        : timed_base<within_pattern, Span, Inner>(std::move(allowed), std::move(inner)) {}

    template <class Place>
    using misuses =
        joined<types_if<is_event_step<Inner> && Place::is(role::only_opens), misuse::within_on_opener<label_of<Inner>>>,
               typename Span::template misuses<place_of_span<Place>>>;

    std::string describe() const {
        return fmt::format("{}.within({})", this->part().describe(), this->span.describe());
    }

    template <class Context>
    VIGIL_INLINE outcome on_start(state& s, const Context& cx) const {
        if constexpr (!Context::opening) {
            if (const outcome armed = start_timer(s, cx); armed.failed()) return armed;
        }
        return this->part().on_start(s.inner, cx.part(*this));
    }

    template <class Context>
    VIGIL_INLINE outcome on_input(state& s, const auto& input, const Context& cx) const {
        if (!Context::opening && has_come(s.deadline, input, cx)) return outcome::failure(cause::timed_out);
        const outcome heard = this->part().on_input(s.inner, input, cx.part(*this));
        if constexpr (Context::opening) {
            const bool is_kept = heard.bound() || !Context::place::is(role::only_opens);
            if (heard.pending() && is_kept) return start_timer(s, cx).binding(heard.bound());
        }
        return heard;
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        agenda.wake_at(s.deadline);
        this->part().waits(s.inner, agenda, cx.part(*this));
    }

private:
    template <class Context>
    VIGIL_INLINE outcome start_timer(state& s, const Context& cx) const {
        return arm(s.deadline, this->span, cx.template at<place_of_span<typename Context::place>>());
    }
};

}  // namespace vigil::detail
