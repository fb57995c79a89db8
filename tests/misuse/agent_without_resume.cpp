// error: this state waits, so the machine needs resume
#include "agents.hpp"

struct Machine {
    using next = states<First>;
    static auto enter(A&, First) { return wait_at<B>(); }
#ifdef MISUSE
    static next resume(A&, First, const C&) { return finish(); }
#else
    static next resume(A&, First, const B&) { return finish(); }
#endif
};

void run() { engine{agent<A>("m", Machine{}).per(key).deadline(1s)}.push(B{}); }
