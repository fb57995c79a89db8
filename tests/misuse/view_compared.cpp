// error: a view is not a value
#include "steps.hpp"

#ifdef MISUSE
const auto built = view(a).last(1s) > 3;
#else
const auto built = view(a).last(1s).count() > 3;
#endif
