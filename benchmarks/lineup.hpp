// Each of the yardstick's workloads, with its types of row and its two hand-written versions.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <plain.hpp>
#include <span>
#include <string_view>
#include <tuned.hpp>

#include "contest.hpp"
#include "workloads.hpp"

namespace contest {

template <class Plain, class Tuned, char... Letters>
struct entry {};

// Calls visit(name, entry, make_rule...).
void for_each_workload(const auto& visit) {
    namespace p = yardstick::plain;
    namespace t = yardstick::tuned;
    using namespace workloads;

    visit("news_jump", entry<p::NewsJump, t::NewsJump, 'T', 'N'>{}, news_jump);
    visit("unacked", entry<p::Unacked, t::Unacked, 'O', 'A'>{}, unacked);
    visit("cancel_burst", entry<p::CancelBurst, t::CancelBurst, 'C'>{}, cancel_burst);
    visit("quiet_symbol", entry<p::QuietSymbol, t::QuietSymbol, 'T'>{}, quiet_symbol);
    visit("v_shape", entry<p::VShape, t::VShape, 'T'>{}, v_shape);
    visit("vwap_break", entry<p::VwapBreak, t::VwapBreak, 'T'>{}, vwap_break);
    visit("spoof", entry<p::Spoof, t::Spoof, 'O', 'C', 'F'>{}, spoof);
    visit("price_alert", entry<p::PriceAlert, t::PriceAlert, 'T', 'L'>{}, price_alert);

    using all_plain = together<p::NewsJump, p::Unacked, p::CancelBurst, p::QuietSymbol, p::VShape, p::VwapBreak,
                               p::Spoof, p::PriceAlert>;
    using all_tuned = together<t::NewsJump, t::Unacked, t::CancelBurst, t::QuietSymbol, t::VShape, t::VwapBreak,
                               t::Spoof, t::PriceAlert>;
    visit("all", entry<all_plain, all_tuned, 'T', 'O', 'A', 'C', 'F', 'L', 'N'>{}, news_jump, unacked, cancel_burst,
          quiet_symbol, v_shape, vwap_break, spoof, price_alert);
}

// The main() of a program that compares two ways to run each workload. It prints: workload first_ns second_ns ratio.
// `time_both(entry, rows, first, second, make_rule...)` makes one pass.
int compare_on(std::span<char*> paths, const auto& time_both) try {
    bool agreed = true;
    for (const char* path : paths) {
        fmt::print("# {}\n", path);
        const rows all = yardstick::read_rows(path, "TNLOACF");
        for_each_workload([&]<class Plain, class Tuned, char... Letters>(
                              std::string_view name, entry<Plain, Tuned, Letters...> workload, auto... make_rules) {
            const rows stream = only<Letters...>(all);
            if (stream.empty()) return;
            timing first;
            timing second;
            for (int pass = 0; pass < passes; ++pass) time_both(workload, stream, first, second, make_rules...);
            agreed = agreed && first.result == second.result;
            fmt::print("{:<13} {:>7.2f} {:>7.2f} {:>5.2f}{}\n", name, first.ns_per_event, second.ns_per_event,
                       second.ns_per_event / first.ns_per_event, first.result == second.result ? "" : " DISAGREE");
        });
    }
    return agreed ? 0 : 1;
} catch (const std::exception& problem) {
    fmt::print(stderr, "{}\n", problem.what());
    return 1;
}

}  // namespace contest
