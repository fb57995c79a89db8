// error: ! negates a condition, not a step
#include "steps.hpp"

#ifdef MISUSE
const auto built = sequence(a, !b);
#else
const auto built = sequence(a, not_within(1s, b));
#endif
