// error: holds, end_of and end_when_empty need views under the rule's key
#include "steps.hpp"

void run() {
#ifdef MISUSE
    engine detector{rule("r", holds(view(a).by(v).last(1s).count() > 1)).per(key)};
#else
    engine detector{rule("r", holds(view(a).by(key).last(1s).count() > 1)).per(key)};
#endif
    detector.push(A{});
}
