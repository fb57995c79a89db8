// error: a field alone does not say which event
#include "steps.hpp"

#ifdef MISUSE
const auto built = a.where(v > 1);
#else
const auto built = a.where(a[v] > 1);
#endif
