// error: then needs a callable that takes the match
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a).per(key).then([](const A&) {})};
#else
    engine detector{rule("r", a).per(key).then([](const auto&) {})};
#endif
    detector.push(A{});
}
