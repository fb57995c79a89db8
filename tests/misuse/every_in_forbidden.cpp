// error: every must be a later step of the rule's outermost sequence
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, not_within(1s, sequence(b, every(c)))));
#else
const auto built = rule("r", sequence(a, not_within(1s, sequence(b, c))));
#endif
