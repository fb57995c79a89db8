// error: no attempt ever waits at this step
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, b)).per(key).warn_at(a, [](const auto&) {})};
#else
    engine detector{rule("r", sequence(a, b)).per(key).warn_at(b, [](const auto&) {})};
#endif
    detector.push(A{});
}
