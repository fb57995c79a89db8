// error: min and max run over a name that repeats
#include "steps.hpp"

#ifdef MISUSE
const auto built = max(a[v], b[v]);
#else
const auto built = if_else(a[v] < b[v], b[v], a[v]);
#endif
