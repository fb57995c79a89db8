// A key_table for keys that tend to come back. A row that falls idle stays until new keys need the room.
//
// Freeing a row the moment that it empties and making it again at the key's next event are two branches that cannot
// be predicted. Here each new key pays for a look at an old one, and takes its place if that is idle.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vigil/core/key_table.hpp>
#include <vigil/core/ring.hpp>

namespace vigil::detail {

template <class Key, class Row>
class lazy_table : key_table<Key, Row> {
    using base = key_table<Key, Row>;

public:
    using base::bytes;
    using base::coded_key_of;
    using base::find;
    using base::for_each;
    using base::foresee;
    using base::is_vacant;
    using base::key_of;
    using base::size;
    using base::vacant;
    using typename base::row;

    explicit lazy_table(block_pool& pool) : pool_(pool) {}

    // `give_up(row)` says whether a row is idle, and so is about to be freed.
    VIGIL_INLINE row& insert(coded<Key> key, const auto& give_up) {
        if (turns_.size() >= always_kept && !review_next(give_up)) make_up_for_miss(give_up);
        row& added = base::insert(key);
        turns_.push(pool_, &added);
        return added;
    }

    // Frees idle rows until it meets one that is not.
    void sweep(const auto& give_up) {
        while (!turns_.empty() && review_next(give_up)) {
        }
    }

    void reserve(std::size_t keys) {
        base::reserve(2 * keys + always_kept);
        turns_.reserve(pool_, 2 * keys + always_kept);
    }

private:
    static constexpr std::size_t always_kept = 1024;
    static constexpr std::uint32_t most_owed = 16;

    // The table grows only while most rows are in use: until then, later looks make up for one that frees nothing.
    [[gnu::noinline]] void make_up_for_miss(auto give_up) {
        owed_ = std::min(owed_ + 1, most_owed);
        while (owed_ != 0 && review_next(give_up)) --owed_;
    }

    VIGIL_INLINE bool review_next(const auto& give_up) {
        row* const next = turns_.front();
        turns_.pop();
        const bool idle = give_up(*next);
        idle ? base::erase(*next) : turns_.push(pool_, next);
        return idle;
    }

    block_pool& pool_;
    std::uint32_t owed_ = 0;
    ring<row*> turns_;
};

// The one row of a global rule is never given up, so it is always where it is expected.
template <class Row>
class lazy_table<std::tuple<>, Row> {
    using base = key_table<std::tuple<>, Row>;

public:
    using row = typename base::row;

    explicit lazy_table(block_pool&) {}

    static std::size_t size() { return 1; }
    static std::size_t bytes() { return 0; }
    static const auto& key_of(const row& present) { return base::key_of(present); }
    static auto coded_key_of(const row& present) { return base::coded_key_of(present); }

    static const row& vacant() {
        static const row empty;
        return empty;
    }

    VIGIL_INLINE bool is_vacant(const row&) const { return !inserted_; }
    VIGIL_INLINE row& find(coded<std::tuple<>>) const { return row_; }
    row& insert(coded<std::tuple<>>, const auto&) { return inserted_ = true, row_; }

    void for_each(const auto& visit) const {
        if (inserted_) visit(row_);
    }

    template <sight>
    static void foresee(std::uint64_t) {}
    static void sweep(const auto&) {}
    static void reserve(std::size_t) {}

private:
    bool inserted_ = false;
    mutable row row_;
};

}  // namespace vigil::detail
