// error: a step is not a value
#include "steps.hpp"

#ifdef MISUSE
const auto built = a2 == a;
#else
const auto built = a2[v] == a[v];
#endif
