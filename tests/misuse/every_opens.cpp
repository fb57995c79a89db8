// error: every must be a later step of the rule's outermost sequence
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(every(a), b));
#else
const auto built = rule("r", sequence(a, every(b)));
#endif
