// error: collect takes the span first
#include "steps.hpp"

#ifdef MISUSE
const auto built = collect(b, 1s);
#else
const auto built = collect(1s, b);
#endif
