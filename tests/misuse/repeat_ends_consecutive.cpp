// error: a repetition stops at its minimum
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", consecutive(a, repeat(b)));
#else
const auto built = rule("r", consecutive(a, repeat(b), c));
#endif
