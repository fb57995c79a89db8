// error: a rule must say how it is keyed
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a)};
#else
    engine detector{rule("r", a).global()};
#endif
    detector.push(A{});
}
