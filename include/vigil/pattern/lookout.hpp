// The search for a forbidden pattern, on behalf of one attempt. unless and not_within each have one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vigil/pattern/any_of.hpp>
#include <vigil/pattern/states.hpp>
#include <vigil/pattern/survey.hpp>

namespace vigil::detail {

// An agenda that takes deadlines only, for parts whose operator already overhears their inputs.
template <class Agenda>
struct deadlines_only {
    Agenda& agenda;

    void wake_at(timestamp due) { agenda.wake_at(due); }
    static void listen(const auto&, const auto&) {}
};

template <class Agenda>
struct steps_only {
    Agenda& agenda;

    static void wake_at(timestamp) {}
    VIGIL_INLINE void listen(const auto& step, const auto& cx) { agenda.listen(step, cx); }
};

template <class Place>
using place_of_search =
    typename Place::in_new_frame::template part<role::forbidden | role::overheard | role::opening, role::in_round>;

// Searches as a rule would, with an attempt of its own from each input that opens the pattern.
// `Part` says which part of the owning operator is the forbidden one.
template <pattern Forbidden, std::size_t Part>
struct lookout {
    using state = buffer<enclosed<Forbidden>>;
    using overhears = inputs_of<Forbidden>;
    using steady_steps = types<>;

    template <class Place>
    using place_in = place_of_search<Place>;

    static void start(state& searches) { searches.clear(); }

    VIGIL_INLINE static bool sees(const auto& owner, state& searches, const auto& input, const auto& cx) {
        const Forbidden& forbidden = owner.template part<Part>();
        bool occurred = false;
        searches.remove_if([&](enclosed<Forbidden>& search) VIGIL_INLINED {
            const outcome heard = forbidden.on_input(search.state, input, cx.template part<Part>(owner, search.bound));
            occurred = occurred || heard.completed();
            return heard.failed();
        });
        if (occurred) return true;

        enclosed<Forbidden> fresh;
        const outcome opened =
            open(forbidden, fresh.state, input, cx.template part<Part>(owner, fresh.bound).opening_anew());
        if (!opened.bound()) return false;
        if (opened.pending() && !is_redundant(fresh, searches)) searches.append(cx.pool(), std::move(fresh));
        return opened.completed();
    }

    template <class Agenda>
    VIGIL_INLINE static void waits(const auto& owner, const state& searches, Agenda& agenda, const auto& cx) {
        if (searches.empty()) return wait_for_opening(owner, agenda, cx);
        overhear<overhears>(agenda, cx);
        deadlines_only<Agenda> deadlines{agenda};
        for (const enclosed<Forbidden>& search : searches) {
            owner.template part<Part>().waits(search.state, deadlines, cx.template part<Part>(owner, search.bound));
        }
    }

private:
    // Until a search is under way only its opening steps matter, and those can be indexed.
    template <class Agenda>
    VIGIL_INLINE static void wait_for_opening(const auto& owner, Agenda& agenda, const auto& cx) {
        enclosed<Forbidden> fresh;
        steps_only<Agenda> steps{agenda};
        const auto inside = cx.template part<Part>(owner, fresh.bound).opening_anew();
        if (owner.template part<Part>().on_start(fresh.state, inside).pending()) {
            owner.template part<Part>().waits(fresh.state, steps, inside);
        } else {
            overhear<overhears>(agenda, cx);
        }
    }

    static bool is_redundant(const enclosed<Forbidden>& fresh, const state& searches) {
        if constexpr (forgetful<Forbidden>) {
            return !searches.empty() && searches.back() == fresh;
        } else {
            return false;
        }
    }
};

// A lone event needs no state, and is indexed like any other step.
template <pattern Forbidden, std::size_t Part>
    requires is_event_step<Forbidden>
struct lookout<Forbidden, Part> {
    using state = nothing<lookout>;
    using overhears = types<>;
    using steady_steps = types<Forbidden>;

    template <class Place>
    using place_in = typename Place::template part<role::forbidden, role::opening>;

    static void start(state&) {}

    VIGIL_INLINE static bool sees(const auto& owner, state&, const auto& input, const auto& cx) {
        return cx.template part<Part>(owner).fits(owner.template part<Part>(), input);
    }

    VIGIL_INLINE static void waits(const auto& owner, const state&, auto& agenda, const auto& cx) {
        agenda.listen(owner.template part<Part>(), cx.template part<Part>(owner));
    }
};

// A choice of lone events occurs as it opens, so no search is ever under way.
template <pattern... Events, std::size_t Part>
    requires(is_event_step<Events> && ...)
struct lookout<any_of_pattern<Events...>, Part> {
    struct state {
        std::uint8_t searches = 0;

        void persist(auto& archive) const { archive.require(archive.count(searches) == 0, "no search under way"); }
        bool operator==(const state&) const = default;
    };
    using overhears = types<>;
    using steady_steps = types<Events...>;

    template <class Place>
    using place_in = place_of_search<Place>;

    static void start(state&) {}

    VIGIL_INLINE static bool sees(const auto& owner, state&, const auto& input, const auto& cx) {
        bool occurred = false;
        for_each_event(owner, cx, [&](const auto& step, const auto& inside) VIGIL_INLINED {
            occurred = inside.fits(step, input) || occurred;
        });
        return occurred;
    }

    VIGIL_INLINE static void waits(const auto& owner, const state&, auto& agenda, const auto& cx) {
        for_each_event(owner, cx,
                       [&](const auto& step, const auto& inside) VIGIL_INLINED { agenda.listen(step, inside); });
    }

private:
    VIGIL_INLINE static void for_each_event(const auto& owner, const auto& cx, const auto& visit) {
        const auto& choice = owner.template part<Part>();
        frame<types<>> unbound;
        for_each_index<sizeof...(Events)>([&]<std::size_t I>() VIGIL_INLINED {
            visit(choice.template part<I>(), cx.template part<Part>(owner, unbound).template part<I>(choice, unbound));
        });
    }
};

template <class Forbidden>
using misuses_of_forbidden = types_if<!Forbidden::can_open, misuse::nothing_opens_forbidden<label_of<Forbidden>>>;

}  // namespace vigil::detail
