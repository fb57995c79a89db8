// When to free the rows of keys that tend to come back. A row that falls idle stays until new keys need the room.
//
// Freeing a row the moment that it empties and making it again at the key's next event are two branches that cannot
// be predicted. Here each new key pays for a look at an old one, and takes its place if that is idle.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vigil/core/ring.hpp>

namespace vigil::detail {

// The rows take turns. `free_if_idle(row)` returns whether it has freed one.
template <class Row>
class idle_review {
public:
    explicit idle_review(block_pool& pool) : pool_(pool) {}

    // The most rows that there can be while this many are in use.
    static std::size_t rows_for(std::size_t in_use) { return 2 * in_use + always_kept; }

    std::size_t size() const { return turns_.size(); }
    void reserve(std::size_t rows) { turns_.reserve(pool_, rows); }

    VIGIL_INLINE void make_room(const auto& free_if_idle) {
        if (turns_.size() >= always_kept && !review_next(free_if_idle)) make_up_for_miss(free_if_idle);
    }

    VIGIL_INLINE void add(Row row) { turns_.push(pool_, row); }

    // Frees idle rows until it meets one that is not.
    void sweep(const auto& free_if_idle) {
        while (!turns_.empty() && review_next(free_if_idle)) {
        }
    }

    // A row whose turn is near, if there are enough.
    VIGIL_INLINE const Row* upcoming() const { return size() >= always_kept ? &turns_[turns_.head() + 16] : nullptr; }

    void for_each(const auto& visit) const {
        for (auto at = turns_.head(); at != turns_.tail(); ++at) visit(turns_[at]);
    }

private:
    static constexpr std::size_t always_kept = 1024;
    static constexpr std::uint32_t most_owed = 16;

    // The table grows only while most rows are in use: until then, later looks make up for one that frees nothing.
    [[gnu::noinline]] void make_up_for_miss(auto free_if_idle) {
        owed_ = std::min(owed_ + 1, most_owed);
        while (owed_ != 0 && review_next(free_if_idle)) --owed_;
    }

    VIGIL_INLINE bool review_next(const auto& free_if_idle) {
        const Row next = turns_.front();
        turns_.pop();
        if (free_if_idle(next)) return true;
        add(next);
        return false;
    }

    block_pool& pool_;
    std::uint32_t owed_ = 0;
    ring<Row> turns_;
};

}  // namespace vigil::detail
