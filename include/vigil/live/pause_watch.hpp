// Notices that the process has not been running.
//
// After a pause, what the feeds sent meanwhile is still in the kernel's buffers, and looks like silence. So waiting
// does not count until the readers have had their turn.
#pragma once

#include <vigil/live/host_clock.hpp>
#include <vigil/live/saving.hpp>

#include <algorithm>
#include <cstdint>

namespace vigil::live::detail {

class pause_watch {
public:
    // Readers are given as long as the pause lasted, up to `longest_respite`.
    pause_watch(instant now, nanoseconds longest_respite)
        : longest_respite_(longest_respite), previous_(now), counted_(now) {}

    void expect_by(instant wake) { expected_ = wake; }
    // Returns whether a pause has just ended.
    bool observe(instant now);

    // The instant up to which waiting counts.
    instant counted() const { return counted_; }
    // A clock that stands still during pauses.
    instant awake(instant now) const { return now - overslept_; }
    instant respite_ends() const { return resumed_ + std::min(pause_, longest_respite_); }
    // The length of the latest pause, until as long again has passed; then zero.
    nanoseconds recent_pause() const { return previous_ < resumed_ + pause_ ? pause_ : nanoseconds{}; }

    void persist(auto& archive) {
        persist_instants(archive, previous_, counted_, expected_, resumed_, settled_awake_);
        archive(pause_, overslept_, late_polls_in_a_row_);
    }

private:
    nanoseconds longest_respite_;
    instant previous_;
    instant counted_;
    instant expected_ = instant::max();
    instant resumed_ = not_yet;
    nanoseconds pause_{};
    nanoseconds overslept_{};  // in all
    instant settled_awake_;    // when the present run of pauses began
    std::uint64_t late_polls_in_a_row_ = 0;
};

}  // namespace vigil::live::detail
