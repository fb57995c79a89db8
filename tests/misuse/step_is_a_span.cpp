// error: a span is not a step
#include "steps.hpp"

#ifdef MISUSE
const auto built = sequence(a, 5s, b);
#else
const auto built = sequence(a, after(5s), b);
#endif
