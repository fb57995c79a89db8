// error: this name repeats, so x[f] does not say which event
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", sequence(repeat(a), b.where(b[v] > a[v])));
#else
const auto built = rule("r", sequence(repeat(a), b.where(b[v] > last(a[v]))));
#endif
