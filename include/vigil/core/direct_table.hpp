// Rows that are found by arithmetic alone: a key's code is the place of its row.
//
// A chained table takes two cache misses, one after the other, to reach a cold key. This takes one. A key whose place
// is in use goes to a chained table behind, and a new key takes over the place of an idle one, with its buffers.
// Rows move, so nothing may point at them.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>
#include <vigil/core/lazy_table.hpp>

namespace vigil::detail {

// The key that has a place.
template <class Key>
struct tenant {
    std::uint64_t known_code = 0;
    std::optional<Key> key;

    const Key* if_any() const { return key ? &*key : nullptr; }
    std::uint64_t code() const { return known_code; }
    VIGIL_INLINE bool is(coded<Key> wanted) const {
        return known_code == wanted.code && key && same_value(*key, wanted.key);
    }
    VIGIL_INLINE void become(coded<Key> given) {
        known_code = given.code;
        key.emplace(given.key);
    }
    void leave() { key.reset(); }
    static void keep_vacant_beside(const tenant&) {}
};

// A small key needs no mark for a vacant place: that has an idle row, under any key that is not in the table behind.
template <class Key>
    requires exact_code<Key> && std::semiregular<Key>
struct tenant<Key> {
    Key key{};

    const Key* if_any() const { return &key; }
    std::uint64_t code() const { return code_of(key); }
    VIGIL_INLINE bool is(coded<Key> wanted) const { return code() == wanted.code; }
    VIGIL_INLINE void become(coded<Key> given) { key = given.key; }
    static void leave() {}
    void keep_vacant_beside(const tenant& neighbour) { key = neighbour.key; }
};

// `Keeper` says whether a row is_idle, and is told to recycle one for another key or that one is to be discarded.
template <class Key, class Row>
class direct_table {
    using spill_table = lazy_table<Key, Row>;

public:
    explicit direct_table(block_pool& pool) : spilled_(pool) {}

    std::size_t size() const { return places_.size() + spilled_.size(); }  // with empty places
    std::size_t bytes() const { return places_.size() * sizeof(place) + spilled_.bytes(); }

    // Null unless the key is in its own place.
    VIGIL_INLINE Row* find_at_home(coded<Key> key) {
        place& home = home_of(key.code);
        if (home.owner.is(key)) [[likely]]
            return &home.row;
        return nullptr;
    }

    bool misses_cache() const { return places_.size() > cached_rows; }

    template <sight Sight>
    VIGIL_INLINE void foresee(std::uint64_t code) {
        Sight == sight::far ? prefetch(&home_of(code)) : home_of(code).row.foresee();
    }

    Row* find(coded<Key> key) {
        if (Row* const at_home = find_at_home(key)) return at_home;
        return find_spilled(key);
    }

    // For a key that is not at home. It makes a row only if `wanted()`.
    VIGIL_INLINE Row* find_away(coded<Key> key, const auto& keeper, const auto& wanted) {
        place& home = home_of(key.code);
        Row* const spilled = find_spilled(key);
        if (spilled == nullptr && !wanted()) return nullptr;
        if (!keeper.is_idle(home.row)) [[unlikely]]
            return stay_away(detached(key.key), spilled, keeper);

        home.owner.become(key);
        if (spilled == nullptr) {
            keeper.recycle(home.row);
        } else {
            keeper.discard(home.row);
            remake(home.row, std::move(*spilled));
            remake(*spilled);
        }
        return &home.row;
    }

    // Calls visit(key, row), for idle rows too.
    void for_each(const auto& visit) {
        for (place& each : places_) {
            if (const Key* const key = each.owner.if_any()) visit(*key, each.row);
        }
        spilled_.for_each([&](auto& row) { visit(spill_table::key_of(row), row); });
    }

    // Frees some of the idle rows.
    void sweep(const auto& keeper) {
        spilled_.sweep(give_up_with(keeper));
        for (std::size_t i = 0; i < fewest_places; ++i) {
            place& next = places_[hand_++ & (places_.size() - 1)];
            if (!keeper.is_idle(next.row)) continue;
            keeper.discard(next.row);
            remake(next.row);
            next.owner.leave();
        }
    }

    void reserve(std::size_t keys) {
        while (places_.size() < std::min(4 * keys, most_places)) grow();
        spilled_.reserve(keys);
        may_grow_ = false;
    }

private:
    // More would not fit a cache, and so would gain nothing. This also bounds the pause of growing.
    static constexpr std::size_t most_places = 16'384;
    static constexpr std::size_t fewest_places = std::is_empty_v<Key> ? 2 : 64;

    struct loose_place {
        Row row;
        tenant<Key> owner;
    };
    struct alignas(sizeof(loose_place) % 64 == 0 ? 64 : alignof(loose_place)) alignas(loose_place) place : loose_place {
    };

    std::size_t index_of(std::uint64_t code) const { return code * golden_ratio >> shift_; }
    place& home_of(std::uint64_t code) { return places_[index_of(code)]; }

    VIGIL_INLINE Row* find_spilled(coded<Key> key) {
        auto& found = spilled_.find(key);
        return spilled_.is_vacant(found) ? nullptr : &found;
    }

    static auto give_up_with(const auto& keeper) {
        return [&](Row& row) {
            const bool idle = keeper.is_idle(row);
            if (idle) keeper.discard(row);
            return idle;
        };
    }

    [[gnu::noinline]] Row* stay_away(const Key& key, Row* spilled, auto keeper) {
        if (++clashes_ % 256 == 0 && may_grow_ && is_crowded(keeper)) grow();
        return spilled != nullptr ? spilled : &spilled_.insert({key}, give_up_with(keeper));
    }

    // Judged from a sample. A clash is a mispredicted branch, so a small table is kept very sparse.
    bool is_crowded(const auto& keeper) const {
        if (places_.size() == most_places) return false;
        const std::size_t sample = std::min<std::size_t>(places_.size(), 256);
        std::size_t in_use = 0;
        for (std::size_t i = 0; i < sample; ++i) in_use += keeper.is_idle(places_[i].row) ? 0U : 1U;
        return in_use * (places_.size() < 2048 ? 16 : 8) > sample;
    }

    // A place splits into two, so no two rows meet.
    void grow() {
        std::vector<place> old(places_.size() * 2);
        old.swap(places_);
        --shift_;
        for (std::size_t at = 0; at < old.size(); ++at) {
            const std::size_t home = 2 * at + index_of(old[at].owner.code()) % 2;
            places_[home ^ 1U].owner.keep_vacant_beside(old[at].owner);
            remake(places_[home], std::move(old[at]));
        }
    }

    std::vector<place> places_{fewest_places};
    int shift_ = 64 - std::countr_zero(fewest_places);
    bool may_grow_ = true;
    std::size_t clashes_ = 0;
    std::size_t hand_ = 0;
    spill_table spilled_;
};

}  // namespace vigil::detail
