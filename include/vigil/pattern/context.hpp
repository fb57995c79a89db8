// What an operator is given besides its state: the attempt's frames as seen from its place, and the engine's services.
#pragma once

#include <vigil/condition/analysis.hpp>
#include <vigil/pattern/pattern.hpp>

namespace vigil::detail {

template <class Name, class Input>
concept closes_with = std::is_same_v<typename Name::event, Input>;

// `Opening` holds while a fresh attempt starts and is shown the input that may open it.
template <class Place, class Frames, class Host, bool Opening>
struct context {
    using place = Place;
    static constexpr bool opening = Opening;

    Frames frames;
    Host& host;

    VIGIL_INLINE timestamp now() const { return host.now(); }
    VIGIL_INLINE block_pool& pool() const { return host.pool(); }

    template <class Other>
    VIGIL_INLINE auto at() const {
        return context<Other, Frames, Host, Opening>{frames, host};
    }

    // The context of part I of an operator.
    template <std::size_t I = 0, class Operator>
    VIGIL_INLINE auto part(const Operator&) const {
        return at<typename Operator::template place_of<Place, I>>();
    }

    // The same for a part that binds into a frame of its own.
    template <std::size_t I = 0, class Operator, class Frame>
    VIGIL_INLINE auto part(const Operator&, Frame& own) const {
        using inside = typename Operator::template place_of<Place, I>;
        return context<inside, frame_chain<Frame, Frames>, Host, Opening>{{own, frames}, host};
    }

    // For whatever starts after the opening event.
    VIGIL_INLINE auto later() const { return context<Place, Frames, Host, false>{frames, host}; }
    VIGIL_INLINE auto opening_anew() const { return context<Place, Frames, Host, true>{frames, host}; }

    template <class Candidate>
    VIGIL_INLINE auto reading_of(Candidate tested) const {
        return reading{scope<typename Place::layers, Frames>{frames}, tested, host};
    }

    // A condition that throws is an error, and counts as false.
    template <expression Condition>
    VIGIL_INLINE bool holds(const Condition& condition) const {
        bool result = false;
        host.guard([&]() VIGIL_INLINED { result = is_true(condition.eval(reading_of(no_candidate{}))); });
        return result;
    }

    template <class Step, class Input>
    VIGIL_INLINE bool fits(const Step& step, [[maybe_unused]] const Input& input) const {
        bool result = false;
        if constexpr (std::is_same_v<Input, typename Step::name::event>) {
            // Not const: g++ 12 would keep it in memory.
            auto tested = reading_of(candidate<typename Step::name>{input});
            if constexpr (Host::template has_screened<Step>) {
                host.guard([&]() VIGIL_INLINED {
                    result = host.template passed<Step>() && terms_hold<false>(step.condition, tested);
                });
            } else {
                host.guard([&]() VIGIL_INLINED { result = is_true(step.condition.eval(tested)); });
            }
        }
        return result;
    }

    // Whether the step fits, and the rule's policy lets this attempt have the event.
    VIGIL_INLINE bool can_bind(const auto& step, const auto& input) const {
        return (Place::is(role::forbidden) || host.may_bind()) && fits(step, input);
    }

    template <class Step, class Input>
    VIGIL_INLINE void bind(const Step&, [[maybe_unused]] const Input& input) const {
        if constexpr (std::is_same_v<Input, typename Step::name::event>) {
            slot_of<typename Step::name>(frames.inner).add(input, host.arrival(), pool());
        }
    }

    template <class Step>
    void unbind(const Step&) const {
        slot_of<typename Step::name>(frames.inner).clear();
    }

    // For names that repeat, and are likely to be bound this often.
    template <class Bindings>
    VIGIL_INLINE void expect([[maybe_unused]] std::size_t count) const {
        for_each_type<Bindings>([&]<class Binding>() VIGIL_INLINED {
            slot_of<typename Binding::name>(frames.inner).expect(count, pool());
        });
    }

    // Makes what a part bound in its own frame readable here.
    VIGIL_INLINE void commit(const auto& own) const { own.commit_to(frames.inner, pool()); }

    // The same for an enclosed_part, which this input has completed.
    template <class Part, class Input>
    VIGIL_INLINE void commit(const Part&, const auto& own, [[maybe_unused]] const Input& input) const {
        commit(own);
        if constexpr (closes_with<typename Part::closing_name, Input>)
            slot_of<typename Part::closing_name>(frames.inner).add(input, host.arrival(), pool());
    }
};

template <bool Opening, class Frame, class Host>
VIGIL_INLINE auto root_context(Frame& bound, Host& host) {
    return context<root_place, frame_chain<Frame>, Host, Opening>{{bound}, host};
}

// Starts a pattern and shows it the input that may open it.
VIGIL_INLINE outcome open(const auto& opened, auto& state, const auto& input, const auto& cx) {
    const outcome started = opened.on_start(state, cx);
    return started.pending() ? opened.on_input(state, input, cx) : started;
}

}  // namespace vigil::detail
