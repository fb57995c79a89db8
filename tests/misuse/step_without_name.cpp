// error: a step needs a name
#include "steps.hpp"

#ifdef MISUSE
const auto built = event<A>;
#else
const auto built = event<A, "x">;
#endif
