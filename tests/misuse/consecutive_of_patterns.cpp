// error: the steps of consecutive are events
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", consecutive(a, b.within(1s)));
#else
const auto built = rule("r", consecutive(a, b).within(1s));
#endif
