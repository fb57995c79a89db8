// sequence(p, q, ...) starts each step when the one before completes.
//
// A repetition stays live after it has completed, so several steps can listen at once. The furthest hears first.
#pragma once

#include <array>
#include <vigil/pattern/event.hpp>
#include <vigil/pattern/states.hpp>

namespace vigil {
namespace detail {

template <class Indexes, std::size_t Count, class... Steps>
struct leading_binds;
template <std::size_t... Is, std::size_t Count, class... Steps>
struct leading_binds<std::index_sequence<Is...>, Count, Steps...> {
    using type = joined<std::conditional_t<(Is < Count), typename Steps::binds, types<>>...>;
};

// What the first Count steps bind.
template <std::size_t Count, class... Steps>
using binds_of_first = typename leading_binds<std::index_sequence_for<Steps...>, Count, Steps...>::type;

template <pattern... Steps>
struct sequence_pattern : pattern_base<sequence_pattern<Steps...>, Steps...> {
    using pattern_base<sequence_pattern, Steps...>::pattern_base;

    static constexpr std::size_t last_step = sizeof...(Steps) - 1;
    static constexpr std::array<bool, sizeof...(Steps)> lingering{Steps::lingers...};
    static constexpr bool can_open = nth<0, Steps...>::can_open;
    static constexpr bool may_complete_at_start = (Steps::may_complete_at_start && ...);

    using binds_early = joined<binds_of_first<last_step, Steps...>, typename nth<last_step, Steps...>::binds_early>;
    using binds_on_opening = typename nth<0, Steps...>::binds_on_opening;
    using closing_name = typename nth<last_step, Steps...>::closing_name;
    using state = part_states<state_of<Steps>...>;

    template <class Place>
    static constexpr bool waits_once = Place::opens_rule && last_step == 1 && is_event_step<nth<0, Steps...>>;

    static constexpr unsigned roles_of(std::size_t step, bool outermost) {
        return (step < last_step ? role::followed : 0) | (step > 0 && outermost ? role::main_step : 0) |
               (step > 0 && lingering[step - 1] ? role::after_repetition : 0);
    }

    template <class Place, std::size_t I>
    using place_of = typename Place::template seeing<binds_of_first<I, Steps...>>::template part<
        roles_of(I, Place::is(role::outermost)), (I > 0 ? role::opening : 0)>;

    static constexpr std::string_view spelling = "sequence";

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const { return start_from<0>(s, cx); }

    template <class Context>
    VIGIL_INLINE outcome on_input(state& s, const auto& input, const Context& cx) const {
        // A lone opening event is behind every attempt that is kept.
        constexpr bool first_is_past = Context::place::is(role::only_opens) && is_event_step<nth<0, Steps...>>;
        if constexpr (Context::opening) {
            return offer_from<0>(std::index_sequence<0>{}, s, input, cx);
        } else {
            return offer_from<last_step>(std::make_index_sequence<last_step + (first_is_past ? 0 : 1)>{}, s, input, cx);
        }
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            this->template part<I>().waits(s.template get<I>(), agenda, cx.template part<I>(*this));
        });
    }

private:
    template <std::size_t I>
    VIGIL_INLINE outcome start_from(state& s, const auto& cx) const {
        s.end_from(I);
        s.set_live(I);
        const outcome started = this->template part<I>().on_start(s.template get<I>(), cx.template part<I>(*this));
        // Otherwise each step would hold the code that starts all those after it.
        if constexpr (nth<I, Steps...>::may_complete_at_start) {
            if (started.completed()) {
                // A repetition that completes at its start has no rounds, which leaves an earlier one collecting.
                if (!lingering[I]) s.end_before(I);
                return go_past<I>(s, cx);
            }
        }
        return started;
    }

    template <std::size_t I>
    VIGIL_INLINE outcome go_past(state& s, const auto& cx) const {
        if constexpr (I == last_step) {
            return outcome::completion();
        } else {
            if constexpr (lingering[I]) {
                if (!this->template part<I>().wants_more(s.template get<I>())) s.end(I);
            } else {
                s.end(I);
            }
            return start_from<I + 1>(s, cx.later());
        }
    }

    template <std::size_t Furthest, std::size_t... Back>
    VIGIL_INLINE outcome offer_from(std::index_sequence<Back...>, [[maybe_unused]] state& s,
                                    [[maybe_unused]] const auto& input, [[maybe_unused]] const auto& cx) const {
        outcome result = outcome::waiting();
        static_cast<void>((offer<Furthest - Back>(s, input, cx, result) || ...));
        return result;
    }

    // Returns whether step I has settled the result, so that no earlier one hears the input.
    template <std::size_t I, class Context>
    VIGIL_INLINE bool offer(state& s, const auto& input, const Context& cx, outcome& result) const {
        if (!Context::opening && !s.is_live(I)) return false;
        const outcome heard = this->template part<I>().on_input(s.template get<I>(), input, cx.template part<I>(*this));
        if (heard.failed()) {
            if (!lingering[I] || !s.any_live_after(I)) return result = heard, true;
            s.end(I);
        } else if (heard.completed() || heard.bound()) {
            s.end_before(I);
            result = heard.completed() ? go_past<I>(s, cx).binding(heard.bound()) : heard;
            return true;
        }
        return false;
    }
};

}  // namespace detail

template <class... Steps>
[[nodiscard]] constexpr auto sequence(Steps... steps) {
    static_assert(sizeof...(Steps) > 0, "sequence needs steps: pass at least one.");
    detail::require_patterns<Steps...>();
    return detail::sequence_pattern<Steps...>{std::move(steps)...};
}

}  // namespace vigil
