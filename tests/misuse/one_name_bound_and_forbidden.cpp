// error: two steps have this name
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, not_within(1s, a)));
#else
const auto built = rule("r", sequence(a, b.unless(a2), c.unless(a2)));
#endif
