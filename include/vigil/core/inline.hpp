// VIGIL_INLINE marks the functions on an event's path, and VIGIL_INLINED the lambdas.
//
// A pattern is dozens of small layers, and its speed comes from their folding into one body in which contexts and
// outcomes are registers. Left alone, compilers stop part way. A debug build stays as it is written.
#pragma once

#include <cstdint>
#include <type_traits>

// clang's flatten reaches one call deep, which takes in the small helpers. g++'s would take in all that a user's lambda
// calls.
#if !defined(__OPTIMIZE__) || defined(__NO_INLINE__)
#define VIGIL_INLINED
#elif defined(__clang__)
#define VIGIL_INLINED __attribute__((always_inline, flatten))
#else
#define VIGIL_INLINED __attribute__((always_inline))
#endif

#define VIGIL_INLINE VIGIL_INLINED inline

namespace vigil::detail {

// What to give a rare call in place of an event. If the event's own address escaped, one that the host has just built
// would go through memory, and copying it back out stalls until its fields have been written.
template <class Event>
VIGIL_INLINE std::conditional_t<std::is_trivially_copyable_v<Event> && sizeof(Event) <= 128, Event, const Event&>
detached(const Event& event) {
    return event;  // NOLINT(bugprone-return-const-ref-from-parameter): it goes straight into a call
}

// All ones or all zeros. The compiler cannot see through it, and so cannot turn its uses back into a branch.
VIGIL_INLINE std::uint64_t mask_if(bool unpredictable) {
    std::uint64_t mask = 0 - std::uint64_t{unpredictable};
    asm("" : "+r"(mask));  // NOLINT(hicpp-no-assembler)
    return mask;
}

}  // namespace vigil::detail
