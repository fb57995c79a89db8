// error: this name can never be bound where it is read
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", count_in_window(2, 1s, a.where(count(a) < 2)));
#else
const auto built = rule("r", sequence(count_in_window(2, 1s, a), b.where(count(a) < 3)));
#endif
