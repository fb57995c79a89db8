// error: a broadcast event has no key, so it cannot open an attempt
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", all_of(a, halt)).per(key).broadcast<Halt>()};
#else
    engine detector{rule("r", sequence(a, halt)).per(key).broadcast<Halt>()};
#endif
    detector.push(A{});
}
