// error: within on the opening event limits nothing
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a.within(1s), b));
#else
const auto built = rule("r", sequence(repeat(a.within(1s)), b));
#endif
