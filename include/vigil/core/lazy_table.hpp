// A key_table for keys that tend to come back, whose idle rows stay until new keys need the room.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vigil/core/idle_review.hpp>
#include <vigil/core/key_table.hpp>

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

    explicit lazy_table(block_pool& pool) : review_(pool) {}

    // `give_up(row)` says whether a row is idle, and so is about to be freed.
    VIGIL_INLINE row& insert(coded<Key> key, const auto& give_up) {
        review_.make_room(erase_if(give_up));
        row& added = base::insert(key);
        review_.add(&added);
        return added;
    }

    void sweep(const auto& give_up) { review_.sweep(erase_if(give_up)); }

    void reserve(std::size_t keys) {
        base::reserve(review_.rows_for(keys));
        review_.reserve(review_.rows_for(keys));
    }

private:
    VIGIL_INLINE auto erase_if(const auto& give_up) {
        return [this, give_up](row* next) VIGIL_INLINED { return give_up(*next) && (base::erase(*next), true); };
    }

    idle_review<row*> review_;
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
