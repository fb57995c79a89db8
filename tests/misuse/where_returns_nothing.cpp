// error: this callable returns nothing
#include "steps.hpp"

#ifdef MISUSE
void run() {
    engine{rule("r", a.where([](const A&) {})).per(key)}.push(A{});
}
#else
void run() {
    engine{rule("r", a.where([](const A& each) { return each.v > 1; })).per(key)}.push(A{});
}
#endif
