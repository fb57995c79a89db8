// every(p) splits off an attempt with each completed round of p. The original forgets the round and starts another.
#pragma once

#include <vigil/pattern/states.hpp>
#include <vigil/pattern/survey.hpp>

namespace vigil {
namespace detail {

template <pattern Round>
struct every_pattern : pattern_base<every_pattern<Round>, Round> {
    using pattern_base<every_pattern, Round>::pattern_base;
    using binds_early = types<>;

    template <class Place, std::size_t>
    using place_of = typename Place::in_new_frame::template part<role::in_round>;

    static constexpr bool splits = true;

    struct state {
        enclosed<Round> round;
        frame<typename Round::binds> finished;  // for the copy of the attempt to go on with
    };

    template <class Place>
    using misuses =
        joined<types_if<!Place::is(role::main_step), misuse::every_misplaced<label_of<Round>>>,
               types_if<Place::is(role::after_repetition), misuse::every_after_repetition<label_of<Round>>>>;

    static constexpr std::string_view spelling = "every";

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        s.round.bound.clear();
        return this->part().on_start(s.round.state, cx.part(*this, s.round.bound));
    }

    // The engine copies an attempt that asks to split, and gives the copy an instant to go on from.
    template <class Input>
    VIGIL_INLINE outcome on_input(state& s, const Input& input, const auto& cx) const {
        if (is_instant<Input> && cx.host.is_split()) {
            cx.commit(s.finished);
            return outcome::completion();
        }
        const outcome heard = this->part().on_input(s.round.state, input, cx.part(*this, s.round.bound));
        if (heard.pending()) return heard;
        if (heard.completed()) {
            s.finished = std::move(s.round.bound);
            cx.host.request_split();
        }
        return on_start(s, cx).binding(heard.bound());
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        this->part().waits(s.round.state, agenda, cx.part(*this, s.round.bound));
    }
};

}  // namespace detail

template <class Round>
[[nodiscard]] constexpr auto every(Round round) {
    detail::require_patterns<Round>();
    return detail::every_pattern<Round>{std::move(round)};
}

}  // namespace vigil
