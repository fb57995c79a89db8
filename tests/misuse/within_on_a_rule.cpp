// error: within, unless and where belong to the pattern
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, b)).within(1s);
#else
const auto built = rule("r", sequence(a, b).within(1s));
#endif
