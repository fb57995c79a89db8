// error: nothing can open this forbidden pattern
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, b.unless(after(1s))));
#else
const auto built = rule("r", sequence(a, b.unless(sequence(c, after(1s)))));
#endif
