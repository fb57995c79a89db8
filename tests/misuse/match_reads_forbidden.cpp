// error: this name can never be bound where it is read
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", sequence(a, b.unless(c))).per(key).then([](const auto& m) { return m[c].v; })};
#else
    engine detector{rule("r", sequence(a, b.unless(c))).per(key).then([](const auto& m) { return m[b].v; })};
#endif
    detector.push(A{});
}
