// error: this name can never be bound where it is read
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(a.where(a[v] > b[v]), b));
#else
const auto built = rule("r", sequence(a, b.where(a[v] > b[v])));
#endif
