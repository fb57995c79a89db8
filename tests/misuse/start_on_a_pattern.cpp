// error: start_on and end_on take a lone event
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a).per(key).start_on(sequence(b, c))};
#else
    engine detector{rule("r", a).per(key).start_on(b)};
#endif
    detector.push(A{});
}
