// error: this event has no `time` member that is a timestamp
#include "steps.hpp"

struct Raw {
    long time;
};

void run(any_engine<Raw>& detector) {
#ifdef MISUSE
    detector.push(Raw{});
#else
    detector.push(Raw{}, timestamp{});
#endif
}
