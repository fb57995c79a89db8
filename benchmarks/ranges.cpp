// Times the yardstick's rules on a stream that is pushed as one range, beside the tuned hand-written versions.
//
//   vigil_bench_ranges STREAM.csv...   prints: workload vigil_ns tuned_ns ratio

#include <random>
#include <stdexcept>
#include <type_traits>
#include <variant>
#include <vector>

#include "duel.hpp"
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

// A rule that wants only some of the events, so that an array is sifted.
void time_sifting() {
    using namespace workloads;
    std::mt19937 random{1};
    std::vector<Tick> ticks;
    constexpr std::uint32_t count = 200'000;
    ticks.reserve(count);
    for (std::uint32_t seq = 0; seq < count; ++seq) {
        ticks.push_back({time_of(seq / 10), seq, static_cast<std::uint32_t>(random() % 100), 1,
                         static_cast<std::int32_t>(random() % 100)});
    }
    fmt::print("# sifting: percent_wanted singly_ns range_ns ratio\n");
    for (const int wanted : {1, 10, 30, 60, 100}) {
        const auto count_bursts = [&](const auto& push_all) {
            int bursts = 0;
            engine detector{rule("burst", count_in_window(10, 100ms, tick.where(tick[qty] < wanted)))
                                .per(symbol)
                                .then([&](const auto&) { ++bursts; })};
            push_all(detector);
            return bursts;
        };
        const auto each_alone = [&](auto& detector) {
            for (const Tick& each : ticks) detector.push(each);
        };
        duel::stopwatch singly{ticks.size()};
        duel::stopwatch ranged{ticks.size()};
        for (int pass = 0; pass < passes; ++pass) {
            if (singly.time([&] { return count_bursts(each_alone); }) !=
                ranged.time([&] { return count_bursts([&](auto& detector) { detector.push(ticks); }); }))
                throw std::logic_error{"sifting changed the matches"};
        }
        fmt::print("{:<13} {:>7.2f} {:>7.2f} {:>5.2f}\n", wanted, singly.nanoseconds(), ranged.nanoseconds(),
                   singly.nanoseconds() / ranged.nanoseconds());
    }
}

}  // namespace

int main(int argc, char** argv) {
    time_sifting();
    return compare_on({argv + 1, argv + argc},
                      []<class Plain, class Tuned, char... Letters>(entry<Plain, Tuned, Letters...>, const rows& stream,
                                                                    timing& ranged, timing& tuned, auto... make_rules) {
                          time_range(recording<Letters...>{stream}.events, stream.back().time, ranged,
                                     [&](Result& out) { return vigil::engine{make_rules(out)...}; });
                          time_by_hand<Tuned>(stream, tuned);
                      });
}
