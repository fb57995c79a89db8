// counted(rule, counters) keeps totals of what a rule does. The rule keeps all its fast paths.
#pragma once

#include <cstdint>
#include <vigil/engine/part.hpp>

namespace vigil::inspect {

// Attempts that are none of these, nor pending, were dropped by a policy or were searches that came to nothing.
struct counters {
    std::uint64_t events = 0;
    std::uint64_t attempts = 0;
    std::uint64_t matches = 0;
    std::uint64_t timed_out = 0;
    std::uint64_t forbidden = 0;
    std::uint64_t errors = 0;
    std::uint64_t over_limit = 0;
    std::uint64_t ended = 0;  // with their instance

    bool operator==(const counters&) const = default;
};

}  // namespace vigil::inspect

namespace vigil::detail {

struct counting_observer : action_base {
    static constexpr attention observes = attention::counts;

    inspect::counters* totals;

    void on_event(const auto&...) const { ++totals->events; }
    void on_opened(const auto&...) const { ++totals->attempts; }
    void on_opened_shared(bool opened) const { totals->attempts += opened ? 1 : 0; }
    void on_split(const auto&...) const { ++totals->attempts; }
    void on_match(const auto&, engine_core&) const { ++totals->matches; }
    void on_refused(const void*) const { ++totals->over_limit; }
    static void on_start(const workspace&) {}
    static void on_instant(timestamp) {}
    static void on_restored(const auto&...) {}
    static void on_dropped(const auto&) {}

    void on_moved(const auto&, outcome heard, const auto&) const {
        if (!heard.reported()) return;
        const std::array by_cause{&totals->timed_out, &totals->forbidden, &totals->errors, &totals->ended};
        ++*by_cause[static_cast<std::size_t>(heard.why())];
    }
};

}  // namespace vigil::detail

namespace vigil::inspect {

// The counters must outlive the engine. A stack or a scenario gets the totals of all its rules.
auto counted(const vigil::detail::engine_part auto& part, counters& totals) {
    return vigil::detail::map_rules(part, [into = &totals](const auto& rule) {
        return rule.with_action(vigil::detail::counting_observer{{}, into});
    });
}

}  // namespace vigil::inspect
