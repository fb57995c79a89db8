// any_of(p, q, ...) completes with the first branch that does, the leftmost in a tie, and fails when all have.
#pragma once

#include <array>
#include <vigil/pattern/states.hpp>

namespace vigil {
namespace detail {

template <pattern... Branches>
struct any_of_pattern : pattern_base<any_of_pattern<Branches...>, Branches...> {
    using pattern_base<any_of_pattern, Branches...>::pattern_base;

    using binds = as_optional<joined<typename Branches::binds...>>;
    using binds_early = types<>;
    using steady_steps = types_if<(is_event_step<Branches> && ...), Branches...>;
    using state = part_states<enclosed_part<Branches>...>;

    template <class Place, std::size_t>
    using place_of = typename Place::in_new_frame::template part<>;

    template <class Place>
    static constexpr bool waits_once = !Place::opens_rule && (is_event_step<Branches> && ...);

    static constexpr bool may_complete_at_start = (Branches::may_complete_at_start || ...);
    static constexpr std::string_view spelling = "any_of";

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        for_each_index<sizeof...(Branches)>([&]<std::size_t I>() VIGIL_INLINED {
            s.set_live(I);
            s.template get<I>().bound.clear();
        });
        return race(s, instant{}, cx,
                    [](const auto& branch, auto& own, const auto& inside) { return branch.on_start(own, inside); });
    }

    VIGIL_INLINE outcome on_input(state& s, const auto& input, const auto& cx) const {
        return race(s, input, cx, [&](const auto& branch, auto& own, const auto& inside) VIGIL_INLINED {
            return branch.on_input(own, input, inside);
        });
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            const auto& branch = s.template get<I>();
            this->template part<I>().waits(branch.state, agenda, cx.template part<I>(*this, branch.bound));
        });
    }

private:
    template <class Context>
    VIGIL_INLINE outcome race(state& s, const auto& input, const Context& cx, const auto& move) const {
        std::array<outcome, sizeof...(Branches)> heard{(static_cast<void>(sizeof(Branches)), outcome::waiting())...};
        bool bound = false;
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            auto& branch = s.template get<I>();
            heard[I] = move(this->template part<I>(), branch.state, cx.template part<I>(*this, branch.bound));
            bound = bound || heard[I].bound();
        });

        outcome result = outcome::waiting();
        outcome failure = outcome::abandonment();
        s.for_each_live([&]<std::size_t I>() VIGIL_INLINED {
            if (heard[I].failed() || (Context::opening && bound && !heard[I].bound())) {
                s.end(I);
                if (heard[I].reported() && !failure.reported()) failure = heard[I];
            } else if (heard[I].completed() && !result.completed()) {
                cx.commit(this->template part<I>(), s.template get<I>().bound, input);
                result = heard[I];
            }
        });
        if (result.completed()) return result;
        return s.any_live() ? result.binding(bound) : failure;
    }
};

}  // namespace detail

template <class... Branches>
[[nodiscard]] constexpr auto any_of(Branches... branches) {
    static_assert(sizeof...(Branches) > 0, "any_of needs branches: pass at least one.");
    detail::require_patterns<Branches...>();
    return detail::any_of_pattern<Branches...>{std::move(branches)...};
}

}  // namespace vigil
