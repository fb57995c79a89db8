// error: this needs a point in time
#include "steps.hpp"

#ifdef MISUSE
void run(any_engine<A>& detector) { detector.advance_to(2s); }
#else
void run(any_engine<A>& detector) { detector.advance_to(timestamp{2s}); }
#endif
