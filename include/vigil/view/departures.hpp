// When the events of a view leave it. Everything stays equally long, so one queue serves all keys.
#pragma once

#include <algorithm>
#include <chrono>
#include <vigil/core/block_queue.hpp>
#include <vigil/core/shard_gate.hpp>

namespace vigil::detail {

// One that is `Ranked` says where each departure comes among those of other shards.
template <class Number, class Receipt, bool Ranked>
class departure_queue {
public:
    struct departure {
        timestamp due;
        [[no_unique_address]] rank_mark<Ranked> mark;
        [[no_unique_address]] Receipt values;
        [[no_unique_address]] Number from;  // last, so that it can lie in the padding of the values

        seniority rank() const { return Ranked ? mark.rank() : seniority_at(due); }
        void persist(auto& archive) { archive(mark, due, values); }
    };

    explicit departure_queue(block_pool& pool) : queue_(pool) {}

    bool empty() const { return queue_.empty(); }
    VIGIL_INLINE timestamp next_due() const { return next_due_; }
    VIGIL_INLINE void for_each(const auto& visit) const { queue_.for_each(visit); }
    void reserve(std::size_t count) { queue_.reserve(count); }

    VIGIL_INLINE departure& add(Number from, timestamp due = never, Receipt values = {}) {
        next_due_ = sooner(next_due_, due);
        return queue_.push(due, rank_mark<Ranked>{}, std::move(values), from);
    }

    VIGIL_INLINE void take_due(timestamp now, const auto& visit) {
        queue_.pop_while([&](const departure& first)
                             VIGIL_INLINED { return first.due <= now && (visit(first), true); });
        restart_clock();
    }

    // For a batch, whose departures stay until they are cleared.
    void stop_clock() { next_due_ = never; }

    void clear() {
        queue_.clear();
        stop_clock();
    }

    // Moves those that are still to come, but not to before `now` or after `latest`.
    void shift(std::chrono::nanoseconds change, timestamp now, timestamp latest) {
        for_each([&](departure& each) {
            if (each.due > now) each.due = sooner(std::max(later_by(each.due, change), now), latest);
        });
        restart_clock();
    }

    VIGIL_INLINE void restart_clock() { next_due_ = queue_.empty() ? never : queue_.front().due; }

private:
    timestamp next_due_ = never;
    block_queue<departure> queue_;
};

}  // namespace vigil::detail
