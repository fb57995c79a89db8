// error: a step must be a pattern
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, b[v] > 1));
#else
const auto built = rule("r", sequence(a, b.where(b[v] > 1)));
#endif
