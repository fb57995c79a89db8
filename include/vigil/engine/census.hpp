// A running count of attempts that have no timers, for a rule that is at its limit and must know it at every event.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <vigil/core/time.hpp>

namespace vigil::detail {

class census {
public:
    bool is_kept() const { return events_left_ != 0; }
    void abandon() { events_left_ = 0; }

    // It starts with clear() and an enter() for each attempt that has not lapsed.
    void clear() {
        tallies_.clear();
        lapsed_ = 0;
        total_ = 0;
    }
    [[gnu::noinline]] void enter(timestamp due) {
        tallies_.push_back({due, 1});
        ++total_;
    }

    // Each event may add a deadline, so an end to it bounds the memory.
    [[gnu::noinline]] void keep_for(std::size_t events) {
        std::sort(tallies_.begin(), tallies_.end(), [](const tally& a, const tally& b) { return a.due < b.due; });
        events_left_ = events;
    }
    // For attempts that have not lapsed. A new deadline is as a rule the latest.
    [[gnu::noinline]] void add(timestamp due, std::int64_t attempts) {
        auto found = std::partition_point(tallies_.begin() + static_cast<std::ptrdiff_t>(lapsed_), tallies_.end(),
                                          [&](const tally& each) { return each.due < due; });
        if (found == tallies_.end() || found->due != due) found = tallies_.insert(found, {due, 0});
        found->attempts += attempts;
        total_ += attempts;
    }

    std::size_t total_after_event(timestamp now) {
        --events_left_;
        while (lapsed_ < tallies_.size() && tallies_[lapsed_].due <= now) total_ -= tallies_[lapsed_++].attempts;
        return static_cast<std::size_t>(total_);
    }

private:
    struct tally {
        timestamp due;
        std::int64_t attempts;  // of several with one deadline, only the sum means anything
    };

    std::vector<tally> tallies_;  // soonest first
    std::size_t lapsed_ = 0;
    std::int64_t total_ = 0;
    std::size_t events_left_ = 0;
};

}  // namespace vigil::detail
