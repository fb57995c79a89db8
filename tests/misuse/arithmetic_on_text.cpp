// error: these two values have no such arithmetic
#include "steps.hpp"

#ifdef MISUSE
void run() { engine{rule("r", a.where(a[v] * "2" > 5)).per(key)}.push(A{}); }
#else
void run() { engine{rule("r", a.where(a[v] * 2 > 5)).per(key)}.push(A{}); }
#endif
