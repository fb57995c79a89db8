// error: cooldown needs a span of time
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", a).cooldown(5);
#else
const auto built = rule("r", a).cooldown(5s);
#endif
