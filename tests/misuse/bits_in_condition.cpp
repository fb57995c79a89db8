// error: an expression has no & or |
#include "steps.hpp"

#ifdef MISUSE
const auto built = (a[v] > 1) & (a[v] < 5);
#else
const auto built = a[v] > 1 && a[v] < 5;
#endif
