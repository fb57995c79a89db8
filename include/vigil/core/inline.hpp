// VIGIL_INLINE marks the functions on an event's path.
//
// A pattern is dozens of small layers, and its speed comes from their folding into one body in which contexts and
// outcomes are registers. Compilers give up on that part way. clang's flatten reaches one call deep, which is what
// takes in the lambdas. A debug build is left as it is written.
#pragma once

#if !defined(__OPTIMIZE__) || defined(__NO_INLINE__)
#define VIGIL_INLINE inline
#else
#define VIGIL_INLINE [[gnu::always_inline, gnu::flatten]] inline
#endif
