// error: per, global and then belong to a rule
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a, b).per(key));
#else
const auto built = rule("r", sequence(a, b)).per(key);
#endif
