// error: these two values cannot be compared
#include "steps.hpp"

#ifdef MISUSE
void run() { engine{rule("r", a.where(a[v] == "5")).per(key)}.push(A{}); }
#else
void run() { engine{rule("r", a.where(a[v] == 5)).per(key)}.push(A{}); }
#endif
