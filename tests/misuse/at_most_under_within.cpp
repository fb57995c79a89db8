// error: a repetition stops at its minimum
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, repeat(b).at_most(3).within(1s), c));
#else
const auto built = rule("r", sequence(a, repeat(b).times(3).within(1s), c));
#endif
