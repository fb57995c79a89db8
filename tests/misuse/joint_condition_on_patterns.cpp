// error: all_of(...).where takes lone events
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", all_of(a, sequence(b, c)).where(a[v] > c[v]));
#else
const auto built = rule("r", all_of(a, c).where(a[v] > c[v]));
#endif
