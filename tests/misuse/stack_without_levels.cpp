// error: a stack is made of levels
#include <vigil/levels.hpp>
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{stack("s", rule("r", a).per(key))};
#else
    engine detector{stack("s", level(rule("r", a).per(key)))};
#endif
    detector.push(A{});
}
