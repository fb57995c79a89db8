// error: go_to names a state that the machine does not list
#include "agents.hpp"

struct Machine {
    using next = states<First>;
#ifdef MISUSE
    static next enter(A&, First) { return go_to(Second{}); }
#else
    static next enter(A&, First) { return go_to(First{}); }
#endif
};
