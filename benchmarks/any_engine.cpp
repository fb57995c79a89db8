// Times the yardstick's rules in any_engine beside the same rules in engine.
//
//   vigil_bench_any STREAM.csv...   prints: workload engine_ns any_engine_ns ratio

#include "lineup.hpp"

int main(int argc, char** argv) {
    using namespace contest;
    using namespace market;
    using open_engine = vigil::any_engine<Tick, News, Alert, Order, Ack, Cancel, Fill>;
    return compare_on({argv + 1, argv + argc}, []<class Plain, class Tuned, char... Letters>(
                                                   entry<Plain, Tuned, Letters...>, const rows& stream, timing& fixed,
                                                   timing& open, auto... make_rules) {
        time_vigil<Letters...>(stream, fixed, [&](Result& out) { return vigil::engine{make_rules(out)...}; });
        time_vigil<Letters...>(stream, open, [&](Result& out) { return open_engine{make_rules(out)...}; });
    });
}
