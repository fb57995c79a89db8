// error: goes in square brackets
#include "steps.hpp"

#ifdef MISUSE
const auto built = a(v);
#else
const auto built = a[v];
#endif
