// error: where takes one condition
#include "steps.hpp"

#ifdef MISUSE
const auto built = a.where(a[v] > 1, a[v] < 5);
#else
const auto built = a.where(a[v] > 1 && a[v] < 5);
#endif
