// error: a step takes the plain type
#include "steps.hpp"

#ifdef MISUSE
const auto built = event<const A, "x">;
#else
const auto built = event<A, "x">;
#endif
