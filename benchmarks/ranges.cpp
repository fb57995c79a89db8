// Times the yardstick's rules on a stream that is pushed as one range, beside the tuned hand-written versions.
//
//   vigil_bench_ranges STREAM.csv...   prints: workload vigil_ns tuned_ns ratio

#include <type_traits>
#include <variant>

#include "lineup.hpp"

namespace {

using namespace contest;

// The stream as the host's own structs, in variants if there are several.
template <char First, char... Others>
struct recording {
    using element = std::conditional_t<sizeof...(Others) == 0, market::event_for<First>,
                                       std::variant<market::event_for<First>, market::event_for<Others>...>>;

    std::vector<element> events;

    explicit recording(const rows& stream) {
        events.reserve(stream.size());
        for (const Row& row : stream) market::feed<First, Others...>(row, *this);
    }
    void push(const auto& event) { events.emplace_back(event); }
};

[[gnu::noinline]] void time_range(const auto& events, Millis end, timing& best, auto make_engine) {
    Result found;
    auto detector = make_engine(found);
    const auto start = std::chrono::steady_clock::now();
    detector.push(events);
    detector.advance_to(market::time_of(end + silence));
    best.record(found, start, events.size());
}

}  // namespace

int main(int argc, char** argv) {
    return compare_on({argv + 1, argv + argc},
                      []<class Plain, class Tuned, char... Letters>(entry<Plain, Tuned, Letters...>, const rows& stream,
                                                                    timing& ranged, timing& tuned, auto... make_rules) {
                          time_range(recording<Letters...>{stream}.events, stream.back().time, ranged,
                                     [&](Result& out) { return vigil::engine{make_rules(out)...}; });
                          time_by_hand<Tuned>(stream, tuned);
                      });
}
