// The test kit and explanations, on six minutes of order flow and on an hour of it.
#include <unistd.h>

#include <filesystem>
#include <vigil/inspect/html.hpp>
#include <vigil/testing.hpp>

#include "../examples/demo/rules.hpp"
#include "../examples/demo/sample.hpp"
#include "duel.hpp"

using namespace demo;

namespace {

constexpr auto order_side = field<&Add::side, &Delete::side>;

auto pulled_within(std::chrono::milliseconds patience) {
    return rule("pulled", sequence(add, deleted.within(patience))).per(id);
}

// About a hundred attempts wait under each key, and a trace asks each of them how near each event came.
auto crowded() {
    return rule("crowded", sequence(add, deleted.where(deleted[id] == add[id]).within(30s))).per(order_side);
}

// Each event is bound by all the attempts of its window.
auto storm() { return rule("storm", count_in_window(10, 1s, deleted)).per(side); }

struct measure {
    std::string_view name;
    double nanoseconds;
};

void require(bool holds, std::string_view what) {
    if (!holds) throw std::logic_error{fmt::format("{}: the result is wrong", what)};
}

std::vector<measure> measure_all(std::size_t rows, const std::filesystem::path& golden) {
    std::vector<measure> measures;
    const auto time = [&](std::string_view name, const auto& work) {
        duel::stopwatch watch{rows};
        watch.time(work);
        auto result = watch.time(work);
        measures.push_back({name, watch.nanoseconds()});
        return result;
    };
    const auto check = [&](std::string_view name, const auto& work) { require(time(name, work), name); };

    const std::string text = sample(1, rows);
    const auto events = time("reading a timeline", [&] { return testing::timeline{read(record::source::text(text))}; });
    const auto pulled = pulled_within(100ms);
    const std::size_t matches = time("replay into a counted rule", [&] {
        inspect::counters totals;
        engine detector{inspect::counted(pulled, totals)};
        testing::replay(detector, events, {.progress = nullptr});
        return totals.matches;
    });
    check("alerts_of", [&] { return testing::alerts_of(events, pulled).size() == matches; });
    check("backtest, of four values", [&] {
        const auto table =
            testing::backtest(events, pulled_within, testing::axis{"patience", {100ms, 10ms, 50ms, 500ms}});
        return !to_string(table).empty() && table.rows[0].alerts.size() == matches;
    });
    check("compare", [&] { return testing::compare(events, pulled, pulled_within(500ms)).kept == matches; });

    const auto result = time("run, which traces", [&] { return testing::run(events, pulled); });
    check("  with 100 attempts to a key", [&] { return bool{testing::run(events, crowded()).matched()}; });
    check("  of a count_in_window", [&] { return bool{testing::run(events, storm()).matched()}; });
    check("an expectation for one key", [&] { return bool{result.for_key(result.alerts().back().key).matched()}; });
    check("one that fails, with why_not", [&] { return !result.never_matched(); });
    check("writing a golden file", [&] { return bool{result.agrees_with(golden, testing::golden_mode::update)}; });
    check("agreeing with it", [&] { return bool{result.agrees_with(golden, testing::golden_mode::check)}; });
    const auto other = testing::run(events, pulled_within(500ms));
    check("differing from it", [&] { return !other.agrees_with(golden, testing::golden_mode::check); });
    check("html_timeline", [&] { return !inspect::html_timeline(result.trace()).empty(); });
    return measures;
}

}  // namespace

int main() {
    const auto golden = std::filesystem::temp_directory_path() / fmt::format("vigil-bench-{}.txt", getpid());
    const std::vector<measure> small = measure_all(10'000, golden);
    const std::vector<measure> large = measure_all(100'000, golden);
    std::filesystem::remove(golden);
    fmt::print("{:<32}{:>10}{:>10}{:>8}\n", "nanoseconds per event", "10,000", "100,000", "growth");
    for (std::size_t i = 0; i < small.size(); ++i) {
        fmt::print("{:<32}{:>10.1f}{:>10.1f}{:>7.2f}x\n", small[i].name, small[i].nanoseconds, large[i].nanoseconds,
                   large[i].nanoseconds / small[i].nanoseconds);
    }

    duel::stopwatch describing{1};
    const auto described = crowded();
    for (int pass = 0; pass < duel::passes; ++pass)
        describing.time([&] { return inspect::describe(described) + inspect::graph(described); });
    fmt::print("describing and drawing a rule: {:.0f} ns\n", describing.nanoseconds());
}
