// error: a window is a span or a whole number
#include "steps.hpp"

#ifdef MISUSE
const auto built = view(a).last(2.5);
#else
const auto built = view(a).last(2500ms);
#endif
