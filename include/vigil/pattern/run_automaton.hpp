// A regular expression over counted steps, with one bit per position, that follows all its readings at once.
// The closure over optional positions is from Navarro and Raffinot, "Flexible Pattern Matching in Strings".
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vigil/pattern/repeat.hpp>

namespace vigil::detail {

template <std::size_t Steps>
class run_automaton {
public:
    using positions = std::uint64_t;

    static constexpr int capacity = 63;  // the top bit is the caller's
    static constexpr positions start = 1;

    explicit run_automaton(std::array<round_limits, Steps> steps) {
        steps.back().most = steps.back().least;  // the run ends as soon as it can
        int used = 0;
        for (std::size_t step = 0; step < Steps; ++step) {
            const auto [least, most] = steps[step];
            const std::int64_t width = most == round_limits::unlimited ? std::max<std::int64_t>(least, 1) : most;
            if (width > capacity - used) return;
            for (std::int64_t round = 0; round < width; ++round) {
                const positions here = start << used++;
                of_step_[step] |= here;
                if (round >= least) optional_ |= here;
            }
            if (most == round_limits::unlimited) loops_ |= start << (used - 1);
        }
        before_optional_ = optional_ >> 1U & ~optional_;
        last_optional_ = optional_ & ~(optional_ >> 1U);
        end_ = start << (used - 1);
    }

    // False if the counts are too large for one word.
    bool usable() const { return end_ != 0; }
    positions end() const { return end_; }
    positions of_step(std::size_t step) const { return of_step_[step]; }

    std::size_t leftmost_step(positions among) const {
        std::size_t step = 0;
        while ((of_step_[step] & among) == 0) ++step;
        return step;
    }

    // The positions that may take the next event, if these took the last.
    VIGIL_INLINE positions follow(positions taken) const {
        if (optional_ == 0) return taken << 1U | (taken & loops_);
        const positions fenced = taken | last_optional_;
        const positions reached = taken | (optional_ & (~(fenced - before_optional_) ^ fenced));
        return reached << 1U | (reached & loops_);
    }

    // Those of `taken` from which one of `next` can follow.
    positions leading_to(positions taken, positions next) const {
        positions leading = 0;
        for (; taken != 0; taken &= taken - 1) {
            const positions lowest = start << std::countr_zero(taken);
            if ((follow(lowest) & next) != 0) leading |= lowest;
        }
        return leading;
    }

private:
    positions optional_ = 0;
    positions before_optional_ = 0;
    positions last_optional_ = 0;
    positions loops_ = 0;
    positions end_ = 0;
    std::array<positions, Steps> of_step_{};
};

}  // namespace vigil::detail
