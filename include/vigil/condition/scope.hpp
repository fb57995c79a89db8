// What a condition can read. Frames nest as blocks do in C++: a round or a branch has its own, inside the attempt's.
#pragma once

#include <vigil/condition/frame.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

struct no_layer {
    using all = types<>;
    template <class Name>
    static constexpr arity arity_of = arity::absent;
};

// The names of one frame that can be bound by some point in a pattern, and the layer around it.
template <class Visible, class Outer = no_layer>
struct layer {
    using visible = Visible;
    using outer = Outer;
    using all = joined<Visible, typename Outer::all>;

    // As the innermost frame that shows the name has it.
    template <class Name>
    static constexpr arity arity_of =
        arity_in<Visible, Name> != arity::absent ? arity_in<Visible, Name> : Outer::template arity_of<Name>;
};

struct no_frames {};

template <class Frame, class Outer = no_frames>
struct frame_chain {
    Frame& inner;
    Outer outer;
};

// With an overlapping member in its place, g++ would keep every context in memory.
template <class Frame>
struct frame_chain<Frame> {
    Frame& inner;
    static constexpr no_frames outer{};
};

template <class Layer = no_layer, class Frames = no_frames>
struct scope {
    using layers = Layer;

    Frames frames;

    // The innermost slot of a name that is visible.
    template <class Name>
    VIGIL_INLINE const auto& slot() const {
        if constexpr (arity_in<typename Layer::visible, Name> != arity::absent) {
            return slot_of<Name>(frames.inner);
        } else {
            return outer().template slot<Name>();
        }
    }

    // Visits the slot of a name in each frame that shows it, from earlier events to later ones.
    template <class Name>
    VIGIL_INLINE void for_each_slot([[maybe_unused]] auto&& visit) const {
        if constexpr (Layer::template arity_of<Name> != arity::absent) {
            outer().template for_each_slot<Name>(visit);
            if constexpr (arity_in<typename Layer::visible, Name> != arity::absent) visit(slot_of<Name>(frames.inner));
        }
    }

    // The latest readable event of a type, or null. `newest` is the arrival to beat, and becomes that event's.
    template <class Event>
    VIGIL_INLINE const Event* latest(arrival_number& newest) const {
        const Event* found = nullptr;
        for_each_type<typename Layer::all>([&]<class Binding>() VIGIL_INLINED {
            if constexpr (std::is_same_v<typename Binding::name::event, Event>) {
                for_each_slot<typename Binding::name>([&](const auto& each) VIGIL_INLINED {
                    if (each.arrival() <= newest) return;
                    newest = each.arrival();
                    found = &each.latest();
                });
            }
        });
        return found;
    }

private:
    VIGIL_INLINE auto outer() const {
        return scope<typename Layer::outer, std::remove_const_t<decltype(frames.outer)>>{frames.outer};
    }
};

template <class Name>
struct candidate {
    using name = Name;
    const typename Name::event& event;
};

struct no_candidate {
    using name = void;
};

// The event that a step is still waiting for. It cannot be read, but its type says what `previous` means.
template <class Name>
struct awaited_candidate {
    using name = Name;
};

struct clock_only {
    timestamp time;

    VIGIL_INLINE timestamp now() const { return time; }
};

// Everything that an expression is evaluated against. The host has the time, the key and the views.
template <class Scope, class Candidate, class Host>
struct reading {
    using layers = typename Scope::layers;
    using own = typename Candidate::name;

    Scope bound;
    Candidate tested;
    const Host& host;
};
template <class Scope, class Candidate, class Host>
reading(Scope, Candidate, const Host&) -> reading<Scope, Candidate, Host>;

// Enough for an expression that reads only the event and the time.
template <class Name>
struct event_reading {
    using layers = no_layer;
    using own = Name;

    scope<> bound;
    candidate<Name> tested;
    clock_only host;
};

template <class Name>
VIGIL_INLINE event_reading<Name> reading_only(const typename Name::event& event, timestamp now) {
    return {{}, {event}, {now}};
}

}  // namespace vigil::detail
