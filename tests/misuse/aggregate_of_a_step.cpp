// error: a view's aggregate takes a field alone
#include "steps.hpp"

#ifdef MISUSE
const auto built = view(a).last(1s).mean(a[v]);
#else
const auto built = view(a).last(1s).mean(v);
#endif
