// What a sequencer knows of each source, and of each stream that one or several sources carry.
#pragma once

#include <vigil/live/numbering.hpp>
#include <vigil/live/sequencer_metrics.hpp>
#include <vigil/live/step_filter.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace vigil::live::detail {

struct stream_state {
    std::size_t index;
    numbering numbers;
    std::size_t original;  // the number of its first source
    std::size_t open_sources = 0;
    bool is_added = false;  // by the host, and not only by a snapshot
    timestamp newest = long_ago;

    nanoseconds declared_disorder{};
    nanoseconds disorder{};       // declared or learned
    bool was_disordered = false;  // since the last poll
    instant disordered_at = not_yet;

    // It will give nothing stamped earlier.
    timestamp progress() const {
        return open_sources == 0 ? timestamp{far_off} : sooner(newest, numbers.complete_until()) - disorder;
    }

    // What the host has declared counts for more than what was saved.
    void persist(auto& archive) {
        nanoseconds declared = declared_disorder;
        archive(newest, declared, disorder, was_disordered);
        persist_instants(archive, disordered_at);
        archive(numbers);
        if (!is_added) declared_disorder = declared;
        disorder = greater_of(disorder, declared_disorder);
    }
};

// A source's unbroken run of stamps that are in doubt.
struct leap_state {
    static constexpr std::uint64_t none = ~std::uint64_t{0};

    timestamp to = long_ago;
    std::uint64_t began = none;  // in the count of doubted events
    std::size_t votes = 0;
    bool discredited = false;
};

struct source_state {
    std::shared_ptr<source_metrics> metrics;
    stream_state* stream = nullptr;
    std::size_t number = 0;      // among the sources
    std::size_t run = 0;         // its stream's, among the held events
    std::uint64_t received = 0;  // the metric catches up with each poll
    bool open = false;
    bool is_added = false;        // by the host, and not only by a snapshot
    timestamp newest = long_ago;  // of those believed
    std::uint64_t latest_number = 0;

    // A stamp needs no second look if it lies in a window that starts this far behind `newest`.
    std::uint64_t usual_behind = 0;
    std::uint64_t usual_width = 0;

    step_filter steps{};
    leap_state leap{};
    std::size_t in_doubt = 0;

    instant heard_at = not_yet;
    instant heard_awake = not_yet;  // the same, by the clock that leaves out pauses
    instant opened_awake = not_yet;
    std::uint64_t full_queues_by_poll = 0;
    bool has_backlog = false;
    instant awaited_until = not_yet;

    bool has_spoken_since_poll() const { return received != metrics->received.value(); }
    bool was_heard_after(instant awake) const { return heard_awake > awake || has_spoken_since_poll(); }

    void persist(auto& archive) {
        std::uint64_t by_poll = metrics->received.value();
        archive(received, by_poll, newest, latest_number, usual_behind, usual_width, has_backlog);
        archive(leap.to, leap.began, leap.votes, leap.discredited, steps);
        persist_instants(archive, heard_at, heard_awake, awaited_until);
        metrics->received.add(by_poll - metrics->received.value());
    }
};

}  // namespace vigil::live::detail
