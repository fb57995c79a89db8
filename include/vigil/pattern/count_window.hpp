// The last few fitting events of a count_in_window, each with the deadline of a window that begins at it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vigil/core/buffer.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// The events stay side by side, so a match borrows them whatever their number. Old ones go only when room runs out.
template <class Event>
class count_window {
public:
    bool full() const { return events_.full(); }
    std::uint32_t capacity() const { return events_.capacity(); }

    VIGIL_INLINE void foresee() const {
        __builtin_prefetch(events_.end());
        __builtin_prefetch(deadlines_.end());
    }

    VIGIL_INLINE void make_room(timestamp now, std::uint32_t needed, block_pool& pool) {
        if (capacity() != 0) return compact(now, needed, pool);
        events_.grow(pool, 2);
        deadlines_.grow(pool, capacity());
    }

    // For a window that is not full. Returns whether the newest `needed` events now span less than its length.
    VIGIL_INLINE bool add(const Event& event, timestamp now, timestamp deadline, std::uint32_t needed) {
        const bool completes = needed == 1 || now < next_to_complete_;
        events_.append_to_room(event);
        deadlines_.append_to_room(deadline);
        last_to_lapse_ = deadline < last_to_lapse_ ? last_to_lapse_ : deadline;
        note_next_to_complete(needed);
        return completes;
    }

    std::span<const Event> newest(std::uint32_t count) const { return events_.view().last(count); }
    std::uint32_t size() const { return events_.size(); }
    timestamp first_deadline() const { return deadlines_[0]; }

    // Calls visit(events so far, deadline) for each event that could still begin a full window.
    void for_each_open(timestamp now, std::uint32_t needed, const auto& visit) const {
        for (std::uint32_t at = spent(needed); at < size(); ++at) {
            if (now < deadlines_[at]) visit(size() - at, deadlines_[at]);
        }
    }

    bool has_open_window(timestamp now, std::uint32_t needed) const { return needed > 1 && now < last_to_lapse_; }

    // The newest event will count in earlier windows, but begin none.
    void close_newest(std::uint32_t needed) {
        deadlines_.back() = dawn;
        last_to_lapse_ = *std::max_element(deadlines_.begin() + std::min(spent(needed), size() - 1), deadlines_.end());
        note_next_to_complete(needed);
    }

    void clear() {
        events_.clear();
        deadlines_.clear();
        next_to_complete_ = last_to_lapse_ = dawn;
    }

    // For a window with an event that can still count. Those that cannot stay spent.
    void change_count(std::uint32_t old_needed, std::uint32_t needed) {
        const std::uint32_t useless = spent(old_needed);
        events_.drop_front(useless);
        deadlines_.drop_front(useless);
        last_to_lapse_ = *std::max_element(deadlines_.begin(), deadlines_.end());
        note_next_to_complete(needed);
    }

    // Only the events that can still count are saved, so `needed` may be another when they are restored.
    void persist(auto& archive, std::uint32_t needed) {
        const std::uint32_t first = spent(needed);
        const std::size_t count = archive.count(size() - first);
        for (std::size_t at = first; at < first + count; ++at) {
            if (archive.restoring()) {
                restore_next(archive, needed);
            } else {
                archive.event(events_[at]);
                archive(deadlines_[at]);
            }
        }
    }

private:
    void restore_next(auto& archive, std::uint32_t needed) {
        Event event{};
        timestamp deadline;
        archive.event(event);
        archive(deadline);
        if (full()) make_room(dawn, needed, archive.pool());
        add(event, dawn, deadline, needed);
    }

    std::uint32_t spent(std::uint32_t needed) const { return size() >= needed ? size() - needed + 1 : 0; }

    VIGIL_INLINE void note_next_to_complete(std::uint32_t needed) {
        const bool enough = size() + 1 >= needed && needed > 1;
        const timestamp oldest = deadlines_[enough ? size() + 1 - needed : 0];
        next_to_complete_ = enough ? oldest : dawn;
    }

    [[gnu::noinline]] void compact(timestamp now, std::uint32_t needed, block_pool& pool) {
        std::uint32_t useless = spent(needed);
        while (useless < size() && deadlines_[useless] <= now) ++useless;
        events_.drop_front(useless);
        deadlines_.drop_front(useless);
        // Ample room makes this rare; it is the one branch here that cannot be predicted.
        events_.reserve(pool, std::size_t{size()} * 2 + 4);
        deadlines_.reserve(pool, capacity());
    }

    // Copies of two deadlines, so that deciding on a match or on idleness reads no other memory.
    timestamp next_to_complete_ = dawn;
    timestamp last_to_lapse_ = dawn;
    buffer<Event> events_;
    buffer<timestamp> deadlines_;
};

}  // namespace vigil::detail
