// error: a rule has a name and one pattern
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule(a, "r");
#else
const auto built = rule("r", a);
#endif
