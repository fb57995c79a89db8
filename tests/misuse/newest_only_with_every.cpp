// error: newest_only would drop the attempts that every splits off
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, every(b))).per(key).newest_only()};
#else
    engine detector{rule("r", sequence(a, every(b))).per(key).one_at_a_time()};
#endif
    detector.push(A{});
}
