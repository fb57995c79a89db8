// error: this needs a count
#include "steps.hpp"

#ifdef MISUSE
const auto built = repeat(a).times(1s);
#else
const auto built = repeat(a).times(3);
#endif
