// error: this event type lacks the rule's key
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, halt)).per(key)};
#else
    engine detector{rule("r", sequence(a, halt)).per(key).broadcast<Halt>()};
#endif
    detector.push(A{});
}
