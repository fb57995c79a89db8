// error: an expression has no value until a rule runs
#include "steps.hpp"

#ifdef MISUSE
const auto built = a[v] > 1 ? 2 : 3;
#else
const auto built = if_else(a[v] > 1, 2, 3);
#endif
