// error: an engine takes the event, not a pointer
#include "steps.hpp"

#ifdef MISUSE
void run(any_engine<A>& detector, const A* sample) { detector.push(sample); }
#else
void run(any_engine<A>& detector, const A* sample) { detector.push(*sample); }
#endif
