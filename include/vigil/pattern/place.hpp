// Where a pattern stands in its rule: which names it can read there, and which roles it has.
#pragma once

#include <vigil/condition/scope.hpp>

namespace vigil::detail {

namespace role {
// These pass down to the parts of a pattern.
inline constexpr unsigned may_open = 1U << 0U;    // it can bind the opening event
inline constexpr unsigned only_opens = 1U << 1U;  // it does in every attempt that is kept
inline constexpr unsigned forbidden = 1U << 2U;
inline constexpr unsigned overheard = 1U << 3U;  // an operator above listens on its behalf
inline constexpr unsigned in_round = 1U << 4U;
inline constexpr unsigned stand_in = 1U << 5U;  // a copy of a step that exists only to be indexed
inline constexpr unsigned inherited = (1U << 6U) - 1;
// These come from its parent alone.
inline constexpr unsigned followed = 1U << 6U;  // directly, by another step of the same sequence
inline constexpr unsigned after_repetition = 1U << 7U;
inline constexpr unsigned outermost = 1U << 8U;  // only modifiers stand above it
inline constexpr unsigned main_step = 1U << 9U;  // a later step of the outermost sequence

inline constexpr unsigned opening = may_open | only_opens;
}  // namespace role

template <class Layers, unsigned Roles>
struct place {
    using layers = Layers;

    static constexpr unsigned roles = Roles;
    static constexpr bool is(unsigned wanted) { return (Roles & wanted) != 0; }
    static constexpr bool opens_rule = is(role::may_open) && !is(role::forbidden);

    template <unsigned Add = 0, unsigned Remove = 0>
    using part = place<Layers, (Roles & role::inherited & ~Remove) | Add>;

    template <class Bindings>
    using seeing = place<layer<joined<typename Layers::visible, Bindings>, typename Layers::outer>, Roles>;

    using in_new_frame = place<layer<types<>, Layers>, Roles>;
};

using root_place = place<layer<types<>>, role::opening | role::outermost>;

}  // namespace vigil::detail
