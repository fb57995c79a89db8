// The demo's four rules, and how their alerts read.
#pragma once

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <chrono>
#include <string>
#include <string_view>
#include <vigil/vigil.hpp>

#include "lobster.hpp"

namespace demo {

using namespace vigil;
using namespace lobster;
using namespace std::chrono_literals;

inline std::string clock_time(timestamp time, int decimals = 3) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    return fmt::format("{:%T}.{:.{}}", fmt::gmtime(whole), fmt::format("{:09}", (time - whole).count()), decimals);
}

inline double millis(std::chrono::nanoseconds span) { return std::chrono::duration<double, std::milli>{span}.count(); }
inline double dollars(std::int64_t price) { return static_cast<double>(price) / ticks_per_dollar; }
inline std::string_view name_of(Side side) { return side == Side::buy ? "buy" : "sell"; }

inline std::string describe(const Add& order) {
    return fmt::format("order {} to {} {} at ${:.2f}", order.id, name_of(order.side), order.shares,
                       dollars(order.price));
}

// A callback that prints a rule's first few matches, in the words that `tell` finds for them.
auto show_a_few(auto tell) {
    return [tell, shown = 0](const auto& m) mutable {
        if (shown == 3) return;
        ++shown;
        fmt::print("{}  {:<12}  {}\n", clock_time(m.time()), m.rule_name(), tell(m));
    };
}

inline constexpr auto add = event<Add, "add">;
inline constexpr auto trimmed = event<PartCancel, "trimmed">;
inline constexpr auto deleted = event<Delete, "deleted">;
inline constexpr auto executed = event<Execution, "executed">;
inline constexpr auto block = event<Execution, "block">;

inline constexpr auto id = field<&Add::id, &PartCancel::id, &Delete::id, &Execution::id>;
inline constexpr auto side = field<&Delete::side>;
inline constexpr auto shares = field<&Execution::shares>;

inline auto fleeting_rule() { return rule("fleeting", sequence(add, deleted.within(100ms).unless(executed))).per(id); }

inline auto resting_rule() {
    const auto touched = any_of(trimmed, deleted, executed);
    return rule("resting", sequence(add, not_within(60s, touched))).per(id);
}

inline auto fleeting() {
    const auto tell = [](const auto& m) {
        return fmt::format("{} was pulled after {:.3f} ms", describe(m[add]), millis(m.time() - m[add].time));
    };
    return fleeting_rule().then(show_a_few(tell));
}

inline auto resting() {
    const auto tell = [](const auto& m) { return describe(m[add]) + " has rested untouched for a minute"; };
    return resting_rule().then(show_a_few(tell));
}

inline auto cancel_storm() {
    const auto tell = [](const auto& m) {
        return fmt::format("25 {} orders were deleted in {:.1f} ms", name_of(m.key()),
                           millis(m.time() - m[deleted].front().time));
    };
    return rule("cancel_storm", count_in_window(25, 100ms, deleted)).per(side).skip_past_match().then(show_a_few(tell));
}

inline auto markout() {
    const auto tell = [](const auto& m) {
        return fmt::format("{} shares traded at ${:.2f}; a second on, the next trade is at ${:.2f}", m[block].shares,
                           dollars(m[block].price), dollars(m[executed].price));
    };
    const auto large = block.where(block[shares] >= 500);
    return rule("markout", sequence(large, after(1s), executed)).global().then(show_a_few(tell));
}

}  // namespace demo
