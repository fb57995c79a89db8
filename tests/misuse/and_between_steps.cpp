// error: && joins conditions, not steps
#include "steps.hpp"

#ifdef MISUSE
const auto built = a && b;
#else
const auto built = sequence(a, b);
#endif
