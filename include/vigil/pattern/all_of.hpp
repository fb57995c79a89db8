// all_of(p, q, ...) completes when every branch has, in any order, and fails when one does.
#pragma once

#include <vigil/pattern/joint.hpp>
#include <vigil/pattern/survey.hpp>

namespace vigil {
namespace detail {

template <pattern... Branches>
struct all_of_pattern : pattern_base<all_of_pattern<Branches...>, Branches...> {
    using pattern_base<all_of_pattern, Branches...>::pattern_base;

    static constexpr bool one_opener = (0 + ... + int{Branches::can_open}) == 1;

    using binds_early = joined<typename Branches::binds...>;
    using binds_on_opening =
        joined<std::conditional_t<one_opener && Branches::can_open, typename Branches::binds_on_opening, types<>>...>;
    using state = part_states<state_of<Branches>...>;

    template <class Place, std::size_t I>
    using place_of =
        typename Place::template part<0, (one_opener && nth<I, Branches...>::can_open ? 0 : role::only_opens)>;

    // An expression, or a callable that takes the match.
    template <class Test>
    [[nodiscard]] constexpr auto where(Test test) const {
        constexpr bool lone_events = (is_event_step<Branches> && ...);
        static_assert(in_step<label_of<all_of_pattern>, lone_events>,
                      "all_of(...).where takes lone events: move the condition to a step after the all_of.");
        if constexpr (!lone_events) {
            return *this;
        } else if constexpr (expression<Test>) {
            return hana::unpack(this->parts, [&](const Branches&... events) {
                return joint_pattern<Test, Branches...>{std::move(test), events...};
            });
        } else {
            return where(match_call<Test, false>{std::move(test)});
        }
    }

    static constexpr std::string_view spelling = "all_of";

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        for (std::size_t i = 0; i < sizeof...(Branches); ++i) s.set_live(i);
        return gather(s, cx,
                      [](const auto& branch, auto& own, const auto& inside) { return branch.on_start(own, inside); });
    }

    VIGIL_INLINE outcome on_input(state& s, const auto& input, const auto& cx) const {
        return gather(s, cx, [&](const auto& branch, auto& own, const auto& inside) VIGIL_INLINED {
            return branch.on_input(own, input, inside);
        });
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            this->template part<I>().waits(s.template get<I>(), agenda, cx.template part<I>(*this));
        });
    }

private:
    VIGIL_INLINE outcome gather(state& s, const auto& cx, const auto& move) const {
        outcome failure = outcome::waiting();
        bool bound = false;
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            const outcome heard = move(this->template part<I>(), s.template get<I>(), cx.template part<I>(*this));
            bound = bound || heard.bound();
            if (heard.completed()) s.end(I);
            if (heard.failed() && !failure.reported()) failure = heard;
        });
        if (failure.failed()) return failure;
        return (s.any_live() ? outcome::waiting() : outcome::completion()).binding(bound);
    }
};

}  // namespace detail

template <class... Branches>
[[nodiscard]] constexpr auto all_of(Branches... branches) {
    static_assert(sizeof...(Branches) > 0, "all_of needs branches: pass at least one.");
    detail::require_patterns<Branches...>();
    return detail::all_of_pattern<Branches...>{std::move(branches)...};
}

}  // namespace vigil
