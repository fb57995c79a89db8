// error: an engine takes an event, not the step
#include "steps.hpp"

#ifdef MISUSE
void run(any_engine<A>& detector) { detector.push(a); }
#else
void run(any_engine<A>& detector) { detector.push(A{}); }
#endif
