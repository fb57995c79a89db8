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
    // Returns whether the newest `needed` events now span less than the window.
    VIGIL_INLINE bool add(const Event& event, timestamp now, timestamp deadline, std::uint32_t needed, block_pool& pool) {
        if (events_.full()) [[unlikely]] make_room(now, needed, pool);
        events_.append(pool, event);
        deadlines_.append(pool, deadline);
        return size() >= needed && now < deadlines_[size() - needed];
    }

    std::span<const Event> newest(std::uint32_t count) const { return events_.view().last(count); }
    std::uint32_t size() const { return events_.size(); }
    timestamp first_deadline() const { return deadlines_[0]; }

    // How many of the events could still begin a full window.
    std::size_t open_windows(timestamp now, std::uint32_t needed) const {
        const auto is_open = [&](timestamp deadline) { return now < deadline; };
        return static_cast<std::size_t>(std::count_if(deadlines_.begin() + spent(needed), deadlines_.end(), is_open));
    }

    bool has_open_window(timestamp now, std::uint32_t needed) const {
        std::uint32_t at = size();
        while (at > spent(needed) && deadlines_[at - 1] == dawn) --at;
        return at > spent(needed) && now < deadlines_[at - 1];
    }

    // The newest event will count in earlier windows, but begin none.
    void close_newest() { deadlines_.back() = dawn; }

    void clear() {
        events_.clear();
        deadlines_.clear();
    }

private:
    std::uint32_t spent(std::uint32_t needed) const { return size() >= needed ? size() - needed + 1 : 0; }

    [[gnu::noinline]] void make_room(timestamp now, std::uint32_t needed, block_pool& pool) {
        std::uint32_t useless = spent(needed);
        while (useless < size() && deadlines_[useless] <= now) ++useless;
        events_.drop_front(useless);
        deadlines_.drop_front(useless);
        // Ample room makes this rare; it is the one branch here that cannot be predicted.
        const std::size_t room = std::size_t{size()} * 4 + 4;
        events_.reserve(pool, room);
        deadlines_.reserve(pool, room);
    }

    buffer<Event> events_;
    buffer<timestamp> deadlines_;
};

}  // namespace vigil::detail
