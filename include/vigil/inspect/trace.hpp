// The record of a run: for each traced rule, the events that it saw and what became of each attempt.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>
#include <vigil/core/time.hpp>

namespace vigil::inspect {

struct seen_event {
    timestamp time;
    std::string key;  // empty for a broadcast, a table's event, or a global rule
    std::string type;
    std::string text;
};

struct bound_event {
    std::string step;
    std::size_t event;  // an index into the rule's events
};

// An event of the right type that a step's condition turned down.
struct near_miss {
    std::string step;
    std::size_t event;
    std::string reason;  // jump[price] = 104.9, needed >= 105
    double distance;     // from fitting; smaller is nearer
};

enum class ending : std::uint8_t {
    pending,
    matched,
    timed_out,
    forbidden,
    abandoned,
    dropped,
    over_limit,
    error,
    instance_ended
};

struct attempt_story {
    std::string key;
    timestamp opened;
    ending end = ending::pending;
    std::optional<timestamp> ended;
    std::optional<std::size_t> ended_by;  // the event; nothing if a timer ended it
    std::vector<bound_event> bound;
    std::string waiting_for;            // the step at which it last waited
    std::optional<timestamp> deadline;  // the next one when it last waited
    std::vector<near_miss> misses;      // the nearest few, nearest first
};

struct rule_story {
    std::string name;
    std::string text;
    std::vector<seen_event> events;
    std::vector<attempt_story> attempts;  // oldest first
    std::vector<near_miss> unopened;      // events that the opening step turned down: the nearest few of each key
};

// It must outlive the engine whose rules write to it.
struct trace {
    std::deque<rule_story> rules;
};

}  // namespace vigil::inspect
