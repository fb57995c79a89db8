// error: one_at_a_time and newest_only lose matches
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(repeat(a), b)).per(key).newest_only()};
#else
    engine detector{rule("r", sequence(repeat(a), b)).per(key).skip_past_match()};
#endif
    detector.push(A{});
}
