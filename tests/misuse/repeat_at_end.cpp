// error: a repetition stops at its minimum
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, repeat(b)));
#else
const auto built = rule("r", sequence(a, repeat(b).at_least(2)));
#endif
