// error: this name can never be bound where it is read
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", all_of(a, b.where(b[v] > a[v])));
#else
const auto built = rule("r", all_of(a, b).where(b[v] > a[v]));
#endif
