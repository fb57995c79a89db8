// error: || joins conditions, not steps
#include "steps.hpp"

#ifdef MISUSE
const auto built = b || c;
#else
const auto built = any_of(b, c);
#endif
