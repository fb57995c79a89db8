// error: a step that opens the rule has no previous event
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(repeat(a.where(a[v] > previous[v])), b));
#else
const auto built = rule("r", sequence(a2, repeat(a.where(a[v] > previous[v])), b));
#endif
