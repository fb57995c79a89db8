// What an engine can say about its rules at any time, with no cost until it is asked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vigil/core/time.hpp>

namespace vigil {

struct rule_statistics {
    std::string rule;
    std::size_t pending_attempts = 0;
    std::size_t live_keys = 0;
    std::size_t bytes = 0;             // that the rule holds or keeps for reuse, apart from what events themselves own
    std::uint64_t suppressed = 0;      // matches that a cooldown kept back
    std::uint64_t unreported = 0;      // matches that no report has stood for yet
    std::uint64_t refused_starts = 0;  // by max_instances

    // All but the keys, which two rules may have in common.
    void add_counts(const rule_statistics& other) {
        pending_attempts += other.pending_attempts;
        bytes += other.bytes;
        suppressed += other.suppressed;
        unreported += other.unreported;
        refused_starts += other.refused_starts;
    }
};

struct pending_attempt {
    std::string rule;
    std::string key;
    std::string waiting_for;  // empty if it waits only for time or a view
    std::size_t done = 0;     // steps that have an event; for a rule that is one count_in_window, events
    std::size_t needed = 0;
    std::optional<timestamp> deadline;
    std::string instance{};  // in a scenario
};

}  // namespace vigil
