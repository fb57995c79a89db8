// From a push until its callbacks have run, one event at a time, beside the yardstick's plain detectors.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <plain.hpp>
#include <stdexcept>
#include <string_view>

#include "../contest.hpp"
#include "../workloads.hpp"
#include "measures.hpp"
#include "samples.hpp"

namespace {

using contest::Result;
using contest::Row;

// An interrupt takes microseconds and strikes about one event in ten thousand, so it can hide the code's own tail. It
// does not strike the same event in every pass.
struct series {
    samples::quantiles as_timed;
    samples::durations least;  // of each event

    void add_pass(samples::durations& taken) {
        if (least.empty()) least = taken;
        std::ranges::transform(least, taken, least.begin(), std::ranges::min);
        as_timed.add_pass(taken);
    }

    std::array<std::int64_t, 4> figures() {
        samples::quantiles undisturbed;
        undisturbed.add_pass(least);
        return {as_timed.best[0], as_timed.best[1], as_timed.best[2], undisturbed.best[2]};
    }
};

struct latencies {
    series every;
    series matching;
    Result found;

    [[gnu::noinline]] void time(const contest::rows& stream, const auto& push) {
        samples::durations taken(stream.size());
        samples::durations matched(stream.size());
        std::size_t matches = 0;
        for (std::size_t i = 0; i < stream.size(); ++i) {
            const Row row = stream[i];
            const auto before = found.matches;
            const std::int64_t start = samples::now();
            push(row);
            matched[matches] = taken[i] = samples::now() - start;
            matches += found.matches != before ? 1 : 0;
        }
        matched.resize(matches);
        every.add_pass(taken);
        matching.add_pass(matched);
    }
};

void print_row(std::string_view name, series& by_vigil, series& by_hand) {
    if (by_vigil.least.empty()) return;
    const auto vigil = by_vigil.figures();
    const auto plain = by_hand.figures();
    fmt::print("{:<14}", name);
    for (std::size_t i = 0; i < vigil.size(); ++i) {
        fmt::print("{:>9}{:>7}{:>6.2f}", vigil[i], plain[i], samples::ratio(vigil[i], plain[i]));
    }
    fmt::print("\n");
}

template <class Plain, char... Letters>
void race(std::string_view name, const contest::rows& all, const auto&... make_rule) {
    constexpr int passes = 3;
    const contest::rows stream = contest::only<Letters...>(all);
    if (stream.empty()) return;
    latencies vigil;
    latencies plain;

    // A rehearsal finds how much to reserve, as a host would from yesterday's recording.
    std::size_t attempts = 0;
    std::size_t keys = 0;
    for (int pass = 0; pass <= passes; ++pass) {
        vigil.found = plain.found = {};
        vigil::engine detector{make_rule(vigil.found)...};
        const auto push = [&](const Row& row) { market::feed<Letters...>(row, detector); };
        if (pass == 0) {
            for (std::size_t i = 0; i < stream.size(); ++i) {
                push(stream[i]);
                if (i % (stream.size() / 16 + 1) != 0) continue;
                for (const auto& rule : detector.statistics()) {
                    attempts = std::max(attempts, 2 * rule.pending_attempts);
                    keys = std::max(keys, 2 * rule.live_keys);
                }
            }
            continue;
        }
        detector.reserve(attempts, keys);
        vigil.time(stream, push);

        Plain by_hand;
        plain.time(stream, [&](const Row& row) {
            by_hand.advance(row.time, plain.found);
            by_hand.on(row, plain.found);
        });
        if (vigil.found != plain.found) throw std::logic_error{fmt::format("{}: the matches differ", name)};
    }
    print_row(name, vigil.every, plain.every);
    if (sizeof...(make_rule) > 1) print_row("  that match", vigil.matching, plain.matching);
}

}  // namespace

void time_pushes(const char* stream_path) {
    namespace p = yardstick::plain;
    using namespace workloads;
    const contest::rows rows = yardstick::read_rows(stream_path, "TNLOACF");

    latencies nothing;
    nothing.time(rows, [](const Row&) {});
    fmt::print("push to callback on {}, in ns, of which {} are the clock's\n{:<14}",
               std::filesystem::path{stream_path}.filename().string(), nothing.every.as_timed.best[0], "");
    for (const char* share : {"50%", "99%", "99.99%", "own tail"})
        fmt::print("{:>9}{:>7}{:>6}", share, "plain", "ratio");
    fmt::print("\n");

    race<p::NewsJump, 'T', 'N'>("news_jump", rows, news_jump);
    race<p::Unacked, 'O', 'A'>("unacked", rows, unacked);
    race<p::CancelBurst, 'C'>("cancel_burst", rows, cancel_burst);
    race<p::QuietSymbol, 'T'>("quiet_symbol", rows, quiet_symbol);
    race<p::VShape, 'T'>("v_shape", rows, v_shape);
    race<p::VwapBreak, 'T'>("vwap_break", rows, vwap_break);
    race<p::Spoof, 'O', 'C', 'F'>("spoof", rows, spoof);
    race<p::PriceAlert, 'T', 'L'>("price_alert", rows, price_alert);
    using all_plain = contest::together<p::NewsJump, p::Unacked, p::CancelBurst, p::QuietSymbol, p::VShape,
                                        p::VwapBreak, p::Spoof, p::PriceAlert>;
    race<all_plain, 'T', 'O', 'A', 'C', 'F', 'L', 'N'>("all", rows, news_jump, unacked, cancel_burst, quiet_symbol,
                                                       v_shape, vwap_break, spoof, price_alert);
    fmt::print("\n");
}
