// error: unless on the opening event guards nothing
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", any_of(a.unless(c), b));
#else
const auto built = rule("r", all_of(a.unless(c), b));
#endif
