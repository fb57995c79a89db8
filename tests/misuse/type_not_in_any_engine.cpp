// error: this any_engine does not list
#include "steps.hpp"

#ifdef MISUSE
using host = any_engine<A>;
#else
using host = any_engine<A, B>;
#endif

void fill(host& detector) { detector.add(rule("r", b).global()); }
