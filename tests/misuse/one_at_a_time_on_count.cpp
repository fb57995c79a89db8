// error: one_at_a_time and newest_only lose matches
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", count_in_window(2, 1s, a)).per(key).one_at_a_time()};
#else
    engine detector{rule("r", sequence(b, count_in_window(2, 1s, a))).per(key).one_at_a_time()};
#endif
    detector.push(A{});
}
