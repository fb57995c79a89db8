// error: this on_deadline fits no state
#include "agents.hpp"

struct Machine {
    using next = states<First>;
    static next enter(A&, First) { return finish(); }
#ifdef MISUSE
    static void on_deadline(A&) {}
#else
    static void on_deadline(A&, First) {}
#endif
};

using events = decltype(agent<A>("m", Machine{}).per(key).deadline(1s))::runner::events;
