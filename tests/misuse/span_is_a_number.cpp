// error: this needs a span of time
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, b.within(500)));
#else
const auto built = rule("r", sequence(a, b.within(500ms)));
#endif
