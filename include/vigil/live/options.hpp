// The settings of a sequencer, its sources and its runner.
#pragma once

#include <vigil/live/host_clock.hpp>
#include <vigil/live/waiting.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace vigil::live {

// Every member has an initialiser, or compilers would warn of those that a designated initialiser leaves out.

struct sequencer_options {
    // The longest that an event waits for earlier ones. The default outlasts one retransmission by TCP.
    std::chrono::nanoseconds hold = std::chrono::milliseconds{250};
    // How long all sources must be silent before the wall clock moves time on.
    std::chrono::nanoseconds grace = std::chrono::milliseconds{250};
    // How far the grace may stretch after the feed has stalled for longer.
    std::chrono::nanoseconds max_grace = std::chrono::seconds{5};
    // A stamp further ahead of the feed than this is in doubt. By default it is `hold`, and at least a millisecond.
    std::optional<std::chrono::nanoseconds> max_leap = {};
    // The longest that an event stays in doubt once others have contradicted it.
    std::chrono::nanoseconds doubt = std::chrono::seconds{5};
    // The most events held, and the most in doubt.
    std::size_t capacity = 65'536;
    // Starts the clock without waiting for an event.
    std::optional<timestamp> start = {};
    bool take_late_as_now = false;
    bool absorb_clock_steps = true;
    // The latency of one event in this many is measured; of none, if it is 0.
    std::uint32_t time_every = 64;
    // It must outlive the sequencer.
    const host_clock* clock = &host_clock::real();
};

struct source_options {
    std::string name = {};
    // How far a stamp may lie behind the source's earlier ones.
    std::chrono::nanoseconds disorder = {};
    // Names another source, which carries the same numbered events.
    std::string copy_of = {};
};

struct runner_options {
    waiting wait = waiting::sleep;
    std::optional<int> core = {};
    // Of each source's queue, in events. It is rounded up to a power of two.
    std::size_t queue_capacity = 4'096;
};

namespace detail {

// These throw a std::invalid_argument that names the setting, and cut spans to `for_ever`.
nanoseconds checked_span(nanoseconds span, const char* name, nanoseconds least = {});
std::size_t checked_capacity(std::size_t capacity, const char* name);
// Also gives max_leap its value.
sequencer_options checked(sequencer_options options);

}  // namespace detail
}  // namespace vigil::live
