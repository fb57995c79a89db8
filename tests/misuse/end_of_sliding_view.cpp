// error: only a batch has an end
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", end_of(view(a).last(1s)));
#else
const auto built = rule("r", end_of(view(a).batch(1s)));
#endif
