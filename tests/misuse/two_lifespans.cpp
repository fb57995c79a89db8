// error: the rule has this setting already
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a).per(key).end_after(1s).end_after(2s)};
#else
    engine detector{rule("r", a).per(key).end_after(1s).end_after(2)};
#endif
    detector.push(A{});
}
