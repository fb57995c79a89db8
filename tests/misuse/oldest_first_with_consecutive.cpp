// error: oldest_first cannot pair off
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, consecutive(b, c))).per(key).oldest_first()};
#else
    engine detector{rule("r", sequence(a, b, c)).per(key).oldest_first()};
#endif
    detector.push(A{});
}
