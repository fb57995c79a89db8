// error: a repetition stops at its minimum
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(sequence(a, maybe(b)), c));
#else
const auto built = rule("r", sequence(a, maybe(b), c));
#endif
