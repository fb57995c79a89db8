// error: every cannot come right after a repetition
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(repeat(a), every(b)));
#else
const auto built = rule("r", sequence(repeat(a), c, every(b)));
#endif
