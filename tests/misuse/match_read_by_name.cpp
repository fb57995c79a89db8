// error: a match is read by the step
#include "steps.hpp"

using Match = match_of<decltype(rule("r", a).global())>;

#ifdef MISUSE
int read(const Match& m) { return m["a"].v; }
#else
int read(const Match& m) { return m[a].v; }
#endif
