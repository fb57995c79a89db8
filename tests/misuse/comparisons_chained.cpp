// error: comparisons do not chain
#include "steps.hpp"

#ifdef MISUSE
const auto built = 1 < a[v] < 9;
#else
const auto built = 1 < a[v] && a[v] < 9;
#endif
