// collect(d, e) binds every fitting event for d after its start, and then completes.
#pragma once

#include <vigil/pattern/survey.hpp>
#include <vigil/pattern/timed.hpp>

namespace vigil {
namespace detail {

template <class Span, pattern Step>
struct collect_pattern : timed_base<collect_pattern<Span, Step>, Span, Step> {
    using timed_base<collect_pattern, Span, Step>::timed_base;
    using binds = as_many<typename Step::binds>;

    template <class Place, std::size_t>
    using place_of = typename Place::template part<0, role::only_opens>;

    static constexpr std::string_view spelling = "collect";

    struct state {
        frame<binds> collected;
        timestamp deadline;

        bool operator==(const state&) const = default;
    };

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        s.collected.clear();
        return arm(s.deadline, this->span, cx);
    }

    template <class Input>
    VIGIL_INLINE outcome on_input(state& s, const Input& input, const auto& cx) const {
        if constexpr (std::is_same_v<Input, typename Step::name::event>) {
            if (!cx.part(*this).can_bind(this->part(), input)) return outcome::waiting();
            slot_of<typename Step::name>(s.collected).add(input, cx.host.arrival(), cx.pool());
            return outcome::waiting().binding();
        } else {
            if (!has_come(s.deadline, input, cx)) return outcome::waiting();
            cx.commit(s.collected);
            return outcome::completion();
        }
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        agenda.wake_at(s.deadline);
        agenda.listen(this->part(), cx.part(*this));
    }
};

}  // namespace detail

template <class Span, class Step>
[[nodiscard]] constexpr auto collect(Span span, Step step) {
    static_assert(!detail::pattern<Span>, "collect takes the span first: write collect(5s, tick).");
    static_assert(detail::is_event_step<Step>, "collect takes a lone event: use repeat for a larger pattern.");
    return detail::collect_pattern<detail::span_for<Span>, Step>{detail::as_span(std::move(span)), std::move(step)};
}

}  // namespace vigil
