// error: where goes directly on an event
#include "steps.hpp"

#ifdef MISUSE
const auto built = b.within(1s).where(b[v] > 1);
#else
const auto built = b.where(b[v] > 1).within(1s);
#endif
