// p.unless(q) completes when p does, and fails if q occurs first or at the same time.
#pragma once

#include <vigil/pattern/lookout.hpp>

namespace vigil::detail {

template <pattern Inner, pattern Forbidden>
struct unless_pattern : pattern_base<unless_pattern<Inner, Forbidden>, Inner, Forbidden> {
    using pattern_base<unless_pattern, Inner, Forbidden>::pattern_base;
    using guard = lookout<Forbidden, 1>;

    using binds = typename Inner::binds;
    using binds_early = typename Inner::binds_early;
    using binds_on_opening = typename Inner::binds_on_opening;
    using closing_name = typename Inner::closing_name;
    using steady_steps = joined<typename Inner::steady_steps, typename guard::steady_steps>;

    template <class Place>
    using overhears = typename guard::overhears;

    template <class Place, std::size_t I>
    using place_of = std::conditional_t<I == 0, typename Place::template part<Place::roles & role::outermost>,
                                        typename guard::template place_in<place_while_pending<Place, Inner>>>;

    template <class Place>
    static constexpr bool waits_once = !Place::is(role::forbidden);

    static constexpr bool can_open = Inner::can_open;

    struct state {
        [[no_unique_address]] state_of<Inner> inner;
        [[no_unique_address]] typename guard::state searches;

        bool operator==(const state&) const = default;
    };

    template <class Place>
    using misuses =
        joined<types_if<is_event_step<Inner> && Place::is(role::only_opens), misuse::unless_on_opener<label_of<Inner>>>,
               misuses_of_forbidden<Forbidden>>;

    static constexpr bool may_complete_at_start = Inner::may_complete_at_start;
    static constexpr std::string_view spelling = "unless";

    std::string describe() const {
        return fmt::format("{}.unless({})", this->part().describe(), this->template part<1>().describe());
    }

    VIGIL_INLINE outcome on_start(state& s, const auto& cx) const {
        guard::start(s.searches);
        return this->part().on_start(s.inner, cx.part(*this));
    }

    // The guard goes first: it wins a tie, and reads only what was bound before this input.
    template <class Context>
    VIGIL_INLINE outcome on_input(state& s, const auto& input, const Context& cx) const {
        if constexpr (!Context::opening) {
            if (guard::sees(*this, s.searches, input, cx)) return outcome::failure(cause::forbidden);
        }
        return this->part().on_input(s.inner, input, cx.part(*this));
    }

    VIGIL_INLINE void waits(const state& s, auto& agenda, const auto& cx) const {
        guard::waits(*this, s.searches, agenda, cx);
        this->part().waits(s.inner, agenda, cx.part(*this));
    }
};

}  // namespace vigil::detail
