// error: nothing can open this pattern
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", not_within(1s, a));
#else
const auto built = rule("r", sequence(b, not_within(1s, a)));
#endif
