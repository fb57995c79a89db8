// Times the yardstick's rules in any_engine beside the same rules in engine.
//
//   vigil_bench_any STREAM.csv...   prints: workload engine_ns any_engine_ns ratio

#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <span>
#include <string_view>

#include "contest.hpp"
#include "workloads.hpp"

namespace {

using namespace workloads;

template <char... Letters>
bool compare(std::string_view name, const contest::rows& all, auto... make_rules) {
    const contest::rows stream = contest::only<Letters...>(all);
    if (stream.empty()) return true;
    contest::timing fixed;
    contest::timing open;
    for (int pass = 0; pass < contest::passes; ++pass) {
        contest::time_vigil<Letters...>(stream, fixed, [&](Result& out) { return engine{make_rules(out)...}; });
        contest::time_vigil<Letters...>(stream, open, [&](Result& out) {
            return any_engine<Tick, News, Alert, Order, Ack, Cancel, Fill>{make_rules(out)...};
        });
    }
    const bool agree = fixed.result == open.result;
    fmt::print("{:<13} {:>7.2f} {:>7.2f} {:>5.2f}{}\n", name, fixed.ns_per_event, open.ns_per_event,
               open.ns_per_event / fixed.ns_per_event, agree ? "" : " DISAGREE");
    return agree;
}

bool compare_on(const char* path) {
    fmt::print("# {}\n", path);
    const contest::rows all = yardstick::read_rows(path, "TNLOACF");
    const std::array agreed{
        compare<'T', 'N'>("news_jump", all, news_jump),
        compare<'O', 'A'>("unacked", all, unacked),
        compare<'C'>("cancel_burst", all, cancel_burst),
        compare<'T'>("quiet_symbol", all, quiet_symbol),
        compare<'T'>("v_shape", all, v_shape),
        compare<'T'>("vwap_break", all, vwap_break),
        compare<'O', 'C', 'F'>("spoof", all, spoof),
        compare<'T', 'L'>("price_alert", all, price_alert),
        compare<'T', 'O', 'A', 'C', 'F', 'L', 'N'>("all", all, news_jump, unacked, cancel_burst, quiet_symbol, v_shape,
                                                   vwap_break, spoof, price_alert),
    };
    return std::ranges::all_of(agreed, std::identity{});
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return std::ranges::all_of(std::span{argv + 1, argv + argc}, compare_on) ? 0 : 1;
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
