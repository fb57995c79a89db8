// error: a condition must be true or false
#include "steps.hpp"

#ifdef MISUSE
void run() { engine{rule("r", a.where(a[field<&A::time>])).per(key)}.push(A{}); }
#else
void run() { engine{rule("r", a.where(a[field<&A::time>] > timestamp{})).per(key)}.push(A{}); }
#endif
