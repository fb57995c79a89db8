// error: not_within needs a span to wait
#include "steps.hpp"

#ifdef MISUSE
const auto built = not_within(b);
#else
const auto built = not_within(1s, b);
#endif
