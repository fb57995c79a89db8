// error: the rule does not keep this view
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", a).per(key).then([](const auto& m) { return m[view(a).last(9).count()]; })};
#else
    engine detector{rule("r", a).per(key).keep(view(a).last(9).count()).then([](const auto& m) {
        return m[view(a).last(9).count()];
    })};
#endif
    detector.push(A{});
}
