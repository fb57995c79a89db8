// What one view holds for one key.
#pragma once

#include <cstdint>
#include <vigil/view/tally.hpp>
#include <vigil/view/window.hpp>

namespace vigil::detail {

// One that `HasGhosts` can be emptied while its events are still queued to leave it.
template <class Window, class Tally, bool HasGhosts>
struct view_row {
    using receipt = typename Tally::receipt;

    static constexpr bool by_length = std::is_same_v<Window, length_window>;
    static constexpr bool keeps_receipts = by_length && !std::is_empty_v<receipt>;

    std::uint32_t size = 0;
    [[no_unique_address]] only_if<HasGhosts, std::uint32_t> ghosts{};  // its departures from before it was emptied
    [[no_unique_address]] Tally aggregates;
    [[no_unique_address]] only_if<keeps_receipts, ring<receipt>> receipts;

    VIGIL_INLINE bool is_idle() const { return size == 0 && ghosts == decltype(ghosts){}; }

    VIGIL_INLINE void pop(const receipt& oldest) {
        --size;
        aggregates.pop(oldest);
    }

    // For a window by length.
    VIGIL_INLINE void pop() {
        if constexpr (keeps_receipts) {
            pop(receipts.front());
            receipts.pop();
        } else {
            pop({});
        }
    }

    // Whether a departure is that of an event which no longer counts.
    VIGIL_INLINE bool lay_ghost() {
        if constexpr (HasGhosts) {
            if (ghosts != 0) return --ghosts, true;
        }
        return false;
    }

    VIGIL_INLINE void clear() {
        size = 0;
        remake(aggregates);
        if constexpr (keeps_receipts) receipts.clear();
    }

    void persist(auto& archive) {
        archive(size, ghosts, aggregates, receipts);
        if constexpr (keeps_receipts) {
            archive.require(receipts.size() == size, "a value for each event");
        } else if constexpr (by_length) {
            archive.require(archive.count(size) == size, "a value for each event");
            for (std::uint32_t i = 0; i < size; ++i) archive.members(0);
        }
    }
};

}  // namespace vigil::detail
