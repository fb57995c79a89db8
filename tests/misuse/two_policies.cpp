// error: a rule has one overlap policy
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, b)).per(key).newest_only().skip_past_match()};
#else
    engine detector{rule("r", sequence(a, b)).per(key).newest_only()};
#endif
    detector.push(A{});
}
