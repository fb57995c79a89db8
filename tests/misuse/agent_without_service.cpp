// error: a step calls with a request that no service takes
#include "agents.hpp"

struct Machine {
    using next = states<First>;
    static auto enter(A&, First) { return call(Ask{}); }
};

const auto kind = agent<A>("m", Machine{}).per(key).deadline(1s);
#ifdef MISUSE
using events = decltype(kind)::runner::events;
#else
using events = decltype(kind.service([](Ask) { return 1; }))::runner::events;
#endif
