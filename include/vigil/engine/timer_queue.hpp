// The deadlines of a rule's attempts.
//
// Time only moves forward, so the deadlines of one duration are armed in order and a list keeps them sorted. Each
// deadline joins the first lane that it keeps in order, which gives each duration a lane without being told any.
// Only a deadline that fits no lane, such as a computed one, pays for the heap.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <vigil/core/foresight.hpp>
#include <vigil/core/list.hpp>
#include <vigil/core/time.hpp>
#include <vigil/engine/heap.hpp>

namespace vigil::detail {

struct timer_hook : list_hook, heap_hook {
    timestamp due = never;
};

template <std::size_t Lanes>
class timer_queue {
public:
    // For a timer that is in no queue. One that is due `never` stays out.
    VIGIL_INLINE void set(timer_hook& timer, timestamp due, block_pool& pool) {
        timer.due = due;
        if (due == never) [[unlikely]]
            return;
        for (lane& each : lanes_) {
            if (each.latest <= due) [[likely]] {
                each.latest = due;
                return each.timers.push_back(timer);
            }
        }
        set_out_of_order(timer, pool);
    }

    VIGIL_INLINE void cancel(timer_hook& timer) {
        if (timer.list_hook::linked()) [[likely]] {
            timer.unlink();
        } else if (timer.heap_hook::linked()) {
            heap_.erase(timer);
        }
    }

    VIGIL_INLINE timestamp next_due() const {
        timestamp due = heap_.empty() ? never : heap_.top().key;
        for (const lane& each : lanes_) {
            if (!each.timers.empty()) due = sooner(due, as_timer(each.timers.front()).due);
        }
        return due;
    }

    // The timers stay set: their attempts are about to end, or to set them again.
    VIGIL_INLINE void for_each_due(timestamp now, const auto& visit) const {
        for (const lane& each : lanes_) {
            for (list_hook* at = &each.timers.front(); !each.timers.is_end(*at) && as_timer(*at).due <= now;
                 at = at->next) {
                visit(as_timer(*at));
            }
        }
        if (heap_.empty()) return;
        heap_.for_each_reached([&](timestamp due) VIGIL_INLINED { return due <= now; },
                               [&](heap_hook& hook) VIGIL_INLINED { visit(as_timer(hook)); });
    }

    // Calls `visit` with the first timer of each lane. The one behind it is fetched, since its deadline is read next.
    VIGIL_INLINE void foresee(const auto& visit) const {
        for (const lane& each : lanes_) {
            if (each.timers.empty()) continue;
            prefetch(reinterpret_cast<const std::array<timer_hook, 3>*>(each.timers.front().next));
            visit(as_timer(each.timers.front()));
        }
    }

    // For an empty queue, when time may have been set back.
    void start_over() {
        for (lane& each : lanes_) each.latest = dawn;
    }

    void reserve(block_pool& pool, std::size_t timers) { heap_.reserve(pool, timers); }

private:
    struct lane {
        hook_list timers;
        timestamp latest = dawn;
    };

    static timer_hook& as_timer(auto& hook) { return static_cast<timer_hook&>(hook); }

    [[gnu::noinline]] void set_out_of_order(timer_hook& timer, block_pool& pool) {
        heap_.insert(timer, timer.due, pool);
    }

    std::array<lane, Lanes> lanes_;
    indexed_heap<timestamp, std::less<>> heap_;
};

}  // namespace vigil::detail
