// error: count takes a step alone
#include "steps.hpp"

#ifdef MISUSE
const auto built = count(b[v]);
#else
const auto built = count(b);
#endif
