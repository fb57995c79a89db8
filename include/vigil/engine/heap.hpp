// A binary heap whose members know their positions, so that any of them can leave.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vigil/core/buffer.hpp>

namespace vigil::detail {

// Walks a tree from left to right, going below the nodes for which `descends` holds. The root is 1, and the children
// of n are 2n and 2n + 1.
VIGIL_INLINE void for_each_node_where(const auto& descends) {
    for (std::size_t node = 1;;) {
        if (descends(node)) {
            node *= 2;
        } else {
            node >>= std::countr_one(node);
            if (node++ == 0) return;
        }
    }
}

struct heap_hook {
    static constexpr std::uint32_t outside = ~std::uint32_t{0};

    std::uint32_t position = outside;

    bool linked() const { return position != outside; }
};

template <class Key, class Before>
class indexed_heap {
public:
    struct entry {
        Key key;
        heap_hook* member;
    };

    bool empty() const { return entries_.empty(); }
    const entry& top() const { return entries_[0]; }
    const Key& key_of(const heap_hook& member) const { return entries_[member.position].key; }
    void reserve(block_pool& pool, std::size_t members) { entries_.reserve(pool, members); }

    // For members that are spread over many heaps. Each may be half empty, and has left smaller blocks behind it.
    static void set_aside(block_pool& pool, std::size_t members) { pool.reserve(4 * members * sizeof(entry)); }

    [[gnu::noinline]] void insert(heap_hook& member, Key key, block_pool& pool) {
        entries_.append(pool, entry{key, &member});
        rise(entries_.size() - 1, entries_.back());
    }

    [[gnu::noinline]] void erase(heap_hook& member) {
        std::uint32_t hole = std::exchange(member.position, heap_hook::outside);
        const entry last = entries_.back();
        entries_.pop_back();
        if (hole == entries_.size()) return;
        for (std::uint32_t child = 0; (child = 2 * hole + 1) < entries_.size(); hole = child) {
            child += child + 1 < entries_.size() && Before{}(entries_[child + 1].key, entries_[child].key) ? 1U : 0U;
            if (!Before{}(entries_[child].key, last.key)) break;
            put(hole, entries_[child]);
        }
        rise(hole, last);
    }

    // Visits the members whose keys are reached, given that whatever reaches a key reaches all before it.
    VIGIL_INLINE void for_each_reached(const auto& reaches, const auto& visit) const {
        for_each_node_where([&](std::size_t node) VIGIL_INLINED {
            if (node > entries_.size() || !reaches(entries_[node - 1].key)) return false;
            visit(*entries_[node - 1].member);
            return true;
        });
    }

private:
    void put(std::uint32_t position, const entry& moved) {
        entries_[position] = moved;
        moved.member->position = position;
    }

    void rise(std::uint32_t hole, entry rising) {
        for (; hole > 0 && Before{}(rising.key, entries_[(hole - 1) / 2].key); hole = (hole - 1) / 2) {
            put(hole, entries_[(hole - 1) / 2]);
        }
        put(hole, rising);
    }

    buffer<entry> entries_;
};

}  // namespace vigil::detail
