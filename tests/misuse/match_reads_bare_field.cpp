// error: m[f] does not say which event
#include "steps.hpp"

#ifdef MISUSE
int read(const match_of<decltype(rule("r", a).per(key))>& m) { return m[v]; }
#else
int read(const match_of<decltype(rule("r", a).per(key))>& m) { return m[a].v; }
#endif
