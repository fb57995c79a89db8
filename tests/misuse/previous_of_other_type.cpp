// error: previous has nothing to read
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(b, a.where(a[v] > previous[v])));
#else
const auto built = rule("r", sequence(a2, a.where(a[v] > previous[v])));
#endif
