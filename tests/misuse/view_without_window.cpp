// error: a view needs a window before it is read
#include "steps.hpp"

#ifdef MISUSE
const auto built = rule("r", a.where(view(a).count() > 1));
#else
const auto built = rule("r", a.where(view(a).last(1s).count() > 1));
#endif
