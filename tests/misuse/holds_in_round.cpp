// error: holds(c) in a round would complete again and again
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(b, every(holds(view(a).last(1s).count() > 1))));
#else
const auto built = rule("r", sequence(b, every(holds(view(a).last(1s).count() > 1, 1s))));
#endif
