// The concept that every operator meets, and a base that derives most of it from the operator's parts.
//
// An operator is a value that never changes, with a `state` of plain data that each attempt holds:
//
//   outcome on_start(state&, const auto& cx) const;                     sets the state up, whatever it held
//   outcome on_input(state&, const auto& input, const auto& cx) const;  an event, or an `instant`
//   void waits(const state&, auto& agenda, const auto& cx) const;       what could move it next
//
// The engine derives every timer and index from waits(), so a state can be copied or restored with nothing else.
#pragma once

#include <concepts>
#include <cstddef>
#include <vigil/pattern/outcome.hpp>
#include <vigil/pattern/place.hpp>
#include <vigil/pattern/refusals.hpp>
#include <vigil/pattern/span.hpp>

namespace vigil::detail {

struct pattern_tag : pattern_refusals {};

template <class T>
concept pattern = std::derived_from<T, pattern_tag> && std::copy_constructible<T>;

template <pattern Pattern>
using state_of = typename Pattern::state;

template <pattern Inner, class Span>
struct within_pattern;
template <pattern Inner, pattern Forbidden>
struct unless_pattern;

template <class... Candidates>
constexpr auto require_patterns() {
    static_assert(!(clock_span<Candidates> || ...),
                  "a span is not a step: write after(5s) to wait, or b.within(5s) to limit the wait for b.");
    static_assert((pattern<Candidates> && ...),
                  "a step must be a pattern: name an event with event<T, \"name\">, and put conditions in its where.");
}

template <class Self, pattern... Parts>
struct pattern_base : pattern_tag {
    using part_types = types<Parts...>;

    // The names that are bound once it has completed; that may be before then; that are once it has opened an attempt.
    using binds = joined<typename Parts::binds...>;
    using binds_early = joined<typename Parts::binds_early...>;
    using binds_on_opening = types<>;

    // If it completes only by binding a lone event, that one's name.
    using closing_name = void;

    // The steps at which it waits from its start to its end.
    using steady_steps = types<>;

    // The event types of which it must see every event, besides those that its own steps wait for.
    template <class Place>
    using overhears = types<>;

    template <class Place, std::size_t Part>
    using place_of = typename Place::template part<>;

    // A class that holds all the attempts of a key as one, if the operator has such a thing for opening a rule.
    using shared = void;

    // If all its operators say so, whatever moves an open attempt ends it, and deadlines come in order of opening.
    template <class Place>
    static constexpr bool waits_once = false;

    static constexpr bool can_open = (Parts::can_open || ...);
    static constexpr bool may_complete_at_start = true;
    static constexpr bool has_timer = false;
    static constexpr bool lingers = false;   // it may go on after completing, while wants_more(state)
    static constexpr bool overlaps = false;  // as an opener, it binds events that also open attempts of their own
    static constexpr bool searches = false;  // it binds events that it may give up again
    static constexpr bool splits = false;
    static constexpr bool watches_views = false;

    static constexpr std::size_t written_parts = sizeof...(Parts);  // any others are derived from these

    tuple<Parts...> parts;

    constexpr explicit pattern_base(Parts... given) : parts(std::move(given)...) {}

    template <std::size_t I = 0>
    constexpr const auto& part() const {
        return hana::at_c<I>(parts);
    }

    constexpr tuple<> expressions() const { return {}; }

    std::string describe() const { return fmt::format("{}({})", plain_name_of<Self>(), describe_each(parts)); }

    // What is wrong with its standing at this place.
    template <class Place>
    using misuses = types<>;

    template <class Place>
    void validate(const validator&) const {}

    // Whether a state made under other values still makes sense under these.
    static bool can_resume(const Self& /*old*/) { return true; }

    template <class Span>
    [[nodiscard]] constexpr auto within(Span span) const {
        return within_pattern<Self, span_for<Span>>{self(), as_span(std::move(span))};
    }

    template <class Forbidden>
    [[nodiscard]] constexpr auto unless(Forbidden forbidden) const {
        require_patterns<Forbidden>();
        return unless_pattern<Self, Forbidden>{self(), std::move(forbidden)};
    }

private:
    constexpr const Self& self() const { return static_cast<const Self&>(*this); }
};

// What can be read beside a pattern that has started and not yet completed.
template <class Place, class Pattern>
using place_while_pending = typename Place::template seeing<
    joined<std::conditional_t<Place::is(role::only_opens), typename Pattern::binds_on_opening, types<>>,
           as_optional<typename Pattern::binds_early>>>;

}  // namespace vigil::detail
