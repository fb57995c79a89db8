// error: not_within takes the span first
#include "steps.hpp"

#ifdef MISUSE
const auto built = not_within(b, 1s);
#else
const auto built = not_within(1s, b);
#endif
