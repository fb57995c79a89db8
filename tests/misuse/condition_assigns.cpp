// error: = assigns, and a condition cannot
#include "steps.hpp"

#ifdef MISUSE
const auto built = b.where(b[v] = a[v]);
#else
const auto built = b.where(b[v] == a[v]);
#endif
