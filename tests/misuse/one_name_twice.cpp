// error: two steps have this name
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, a));
#else
const auto built = rule("r", sequence(a, a2));
#endif
