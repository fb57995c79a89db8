// error: this rule says when to report
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a).per(key).report_every(5).then([](const auto&) {})};
#else
    engine detector{rule("r", a).per(key).report_every(5).report([](const auto&) {})};
#endif
    detector.push(A{});
}
