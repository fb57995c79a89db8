// error: a pattern cannot open with maybe
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(maybe(a), b));
#else
const auto built = rule("r", sequence(c, maybe(a), b));
#endif
