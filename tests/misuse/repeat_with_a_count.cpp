// error: a count of rounds goes directly after repeat
#include "steps.hpp"

#ifdef MISUSE
const auto built = repeat(b, 3);
#else
const auto built = repeat(b).times(3);
#endif
