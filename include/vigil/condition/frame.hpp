// Where an attempt keeps the events that it has bound: one slot per name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vigil/core/buffer.hpp>
#include <vigil/core/label.hpp>
#include <vigil/core/reusable.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

template <class Event, label Label>
struct step_name {
    using event = Event;
    static constexpr auto text = Label;
};

// In order of doubt.
enum class arity : std::uint8_t { one, optional, many, absent };

template <class Name, arity Arity>
struct binding {
    using name = Name;
    static constexpr arity count = Arity;
};

template <class Bindings, arity Least>
struct weaken;
template <class... Bindings, arity Least>
struct weaken<types<Bindings...>, Least> {
    using type = types<binding<typename Bindings::name, (Bindings::count < Least ? Least : Bindings::count)>...>;
};
template <class Bindings>
using as_optional = typename weaken<Bindings, arity::optional>::type;
template <class Bindings>
using as_many = typename weaken<Bindings, arity::many>::type;

// The most certain of the entries for Name.
template <class Bindings, class Name>
inline constexpr arity arity_in = has<Bindings, binding<Name, arity::one>>        ? arity::one
                                  : has<Bindings, binding<Name, arity::optional>> ? arity::optional
                                  : has<Bindings, binding<Name, arity::many>>     ? arity::many
                                                                                  : arity::absent;

// Events are numbered from 1 as they reach a rule. A slot keeps the number of its latest.
using arrival_number = std::uint64_t;

void persist_slot(auto& slot, auto& archive) {
    arrival_number arrival = slot.arrival();
    archive(arrival);
    if (archive.restoring()) slot.clear();
    if (arrival == 0) return;
    const std::size_t count = archive.count(slot.events().size());
    archive.require(count != 0, "a bound event");
    for (std::size_t i = 0; i < count; ++i) {
        if (archive.restoring()) {
            std::remove_cvref_t<decltype(slot.latest())> event{};
            archive.event(event);
            slot.add(event, arrival, archive.pool());
        } else {
            archive.event(to_save(slot.events()[i]));
        }
    }
}

template <class Event>
class single_slot {
public:
    single_slot() {}  // NOLINT(*-equals-default): leaves the event's room untouched
    single_slot(const single_slot& other) { *this = other; }
    single_slot(single_slot&& other) noexcept { *this = std::move(other); }
    single_slot& operator=(const single_slot& other) {
        if (this != &other) other.arrival_ != 0 ? put(other.event_, other.arrival_) : clear();
        return *this;
    }
    single_slot& operator=(single_slot&& other) noexcept {
        other.arrival_ != 0 ? put(std::move(other.event_), other.arrival_) : clear();
        return *this;
    }
    ~single_slot() {
        if (arrival_ != 0) std::destroy_at(&event_);
    }
    ~single_slot()
        requires std::is_trivially_destructible_v<Event>
    = default;

    VIGIL_INLINE arrival_number arrival() const { return arrival_; }
    VIGIL_INLINE const Event& latest() const { return event_; }
    std::span<const Event> events() const { return {&event_, arrival_ != 0 ? 1U : 0U}; }
    VIGIL_INLINE void add(const Event& event, arrival_number arrival, block_pool&) { put(event, arrival); }

    VIGIL_INLINE void clear() {
        if (arrival_ != 0) std::destroy_at(&event_);
        arrival_ = 0;
    }

private:
    template <class Source>
    VIGIL_INLINE void put(Source&& event, arrival_number arrival) {
        clear();
        std::construct_at(&event_, std::forward<Source>(event));
        arrival_ = arrival;
    }

    arrival_number arrival_ = 0;
    union {
        Event event_;  // NOLINT(readability-identifier-naming): private, though the union is not
    };
};

// Keeps its last event when it is cleared, and assigns the next one over it.
template <reusable Event>
class single_slot<Event> {
public:
    VIGIL_INLINE arrival_number arrival() const { return arrival_; }
    VIGIL_INLINE const Event& latest() const { return *event_; }
    std::span<const Event> events() const { return arrival_ != 0 ? std::span{&latest(), 1} : std::span<const Event>{}; }

    void add(const Event& event, arrival_number arrival, block_pool&) {
        event_ = event;
        arrival_ = arrival;
    }

    VIGIL_INLINE void clear() { arrival_ = 0; }

private:
    arrival_number arrival_ = 0;
    std::optional<Event> event_;
};

template <class Event>
class run_slot {
public:
    VIGIL_INLINE arrival_number arrival() const { return arrival_; }
    VIGIL_INLINE const Event& latest() const { return events_.back(); }
    std::span<const Event> events() const { return events_.view(); }

    VIGIL_INLINE void add(const Event& event, arrival_number arrival, block_pool& pool) {
        events_.append(pool, event);
        arrival_ = arrival;
    }

    // Saves growing by steps, for a run that has no room yet.
    VIGIL_INLINE void expect(std::size_t count, block_pool& pool) {
        if (events_.capacity() == 0) events_.grow(pool, std::min(count, std::max<std::size_t>(1, 512 / sizeof(Event))));
    }

    VIGIL_INLINE void clear() {
        events_.clear();
        arrival_ = 0;
    }

private:
    arrival_number arrival_ = 0;
    buffer<Event> events_;
};

// Events that are kept somewhere else.
template <class Event>
struct lent_slot {
    const Event* first = nullptr;
    std::size_t count = 0;

    VIGIL_INLINE arrival_number arrival() const { return count; }
    VIGIL_INLINE const Event& latest() const { return first[count - 1]; }
    std::span<const Event> events() const { return {first, count}; }
};

// For a name that is bound only by the event which completes its pattern. That event is read where it lies.
template <class Event>
struct no_slot {
    VIGIL_INLINE static arrival_number arrival() { return 0; }
    static const Event& latest() { __builtin_unreachable(); }
    VIGIL_INLINE static std::span<const Event> events() { return {}; }
    VIGIL_INLINE static void add(const Event&, arrival_number, block_pool&) {}
    VIGIL_INLINE static void clear() {}
};

template <class Event>
struct closing_slot {
    const Event& event;
    arrival_number number;

    VIGIL_INLINE arrival_number arrival() const { return number; }
    VIGIL_INLINE const Event& latest() const { return event; }
    std::span<const Event> events() const { return {&event, 1}; }
};

template <class Name, class Slot>
struct named_slot {
    Slot slot;
};
template <class Name, class Event>
struct named_slot<Name, no_slot<Event>> {
    static inline no_slot<Event> slot;
};

template <class Name, class Slot>
VIGIL_INLINE Slot& slot_of(named_slot<Name, Slot>& frame) {
    return frame.slot;
}
template <class Name, class Slot>
VIGIL_INLINE const Slot& slot_of(const named_slot<Name, Slot>& frame) {
    return frame.slot;
}

template <class Binding, class Closing, class Event = typename Binding::name::event>
using slot_for =
    std::conditional_t<std::is_same_v<typename Binding::name, Closing>, no_slot<Event>,
                       std::conditional_t<Binding::count == arity::many, run_slot<Event>, single_slot<Event>>>;

template <class Bindings>
VIGIL_INLINE void commit_frame([[maybe_unused]] const auto& source, [[maybe_unused]] auto& target,
                               [[maybe_unused]] block_pool& pool) {
    for_each_type<Bindings>([&]<class Binding>() VIGIL_INLINED {
        const auto& from = slot_of<typename Binding::name>(source);
        for (const auto& event : from.events())
            slot_of<typename Binding::name>(target).add(event, from.arrival(), pool);
    });
}

// It has no room for the name `Closing`.
template <class Bindings, class Closing = void>
struct frame;
template <class... Bindings, class Closing>
struct frame<types<Bindings...>, Closing> : named_slot<typename Bindings::name, slot_for<Bindings, Closing>>... {
    frame() {}  // NOLINT(*-equals-default): defaulted, it would zero the room of every event

    static constexpr bool keeps_memory =
        ((is_kind<slot_for<Bindings, Closing>, single_slot> && reusable<typename Bindings::name::event>) || ...);

    // A run's room goes back to the pool, or every frame would in time be as large as the largest.
    void reset() {
        const auto reset_slot = [](auto& held, arity count) { count == arity::many ? remake(held) : held.clear(); };
        (reset_slot(slot_of<typename Bindings::name>(*this), Bindings::count), ...);
    }

    VIGIL_INLINE void clear() { (slot_of<typename Bindings::name>(*this).clear(), ...); }

    // Adds what is bound here to an enclosing frame, which makes it readable there.
    VIGIL_INLINE void commit_to(auto& outer, block_pool& pool) const {
        commit_frame<types<Bindings...>>(*this, outer, pool);
    }

    void persist([[maybe_unused]] auto& archive) {
        (persist_slot(slot_of<typename Bindings::name>(*this), archive), ...);
    }

    // States are compared only to see whether two attempts have the same future, and only when no condition reads a
    // frame.
    bool operator==(const frame&) const { return true; }
};

// One that keeps nothing still takes a byte, since a snapshot leaves out whatever is empty.
template <class Bindings, class Closing>
struct passing_frame : frame<Bindings, Closing> {
    char unused = 0;
};

template <class Bindings, class Closing>
using frame_without = std::conditional_t<size_of<Bindings> == 1 && !std::is_void_v<Closing>,
                                         passing_frame<Bindings, Closing>, frame<Bindings, Closing>>;

// A frame whose pattern has just completed, with the event that did that.
template <class Kept, class Name>
struct closed_frame {
    const Kept& kept;
    closing_slot<typename Name::event> last;
};

template <class Name, class Kept, class Closing>
VIGIL_INLINE const auto& slot_of(const closed_frame<Kept, Closing>& whole) {
    if constexpr (std::is_same_v<Name, Closing>) {
        return whole.last;
    } else {
        return slot_of<Name>(whole.kept);
    }
}

template <class Bindings>
struct lent_frame;
template <class... Bindings>
struct lent_frame<types<Bindings...>>
    : named_slot<typename Bindings::name, lent_slot<typename Bindings::name::event>>... {};

}  // namespace vigil::detail
