// error: count_in_window takes the count first
#include "steps.hpp"

#ifdef MISUSE
const auto built = count_in_window(1s, 10, a);
#else
const auto built = count_in_window(10, 1s, a);
#endif
