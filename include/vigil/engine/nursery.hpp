// Members in the order in which they came, found by key, on a ring that fits a core's cache.
//
// A link is a position on the ring, so it lapses by itself when the ring's head passes it: the oldest member leaves
// with no lookup. A bucket chains the newest member of each of its keys, youngest first, and a member links to the
// one before it of the same key.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>
#include <vigil/core/key_table.hpp>
#include <vigil/core/ring.hpp>

namespace vigil::detail {

template <class Key, class Value>
class nursery {
    using position = std::uint32_t;

public:
    struct member : Value {
        explicit member(const Key& owner) : key(owner) {}

        [[no_unique_address]] Key key;
        position next;
        position elder;  // itself, once it has left
    };

    // Where a key is, or would be. It holds until the next call that adds, removes or makes room.
    struct spot {
        position* bucket;
        position* link;
        member* newest;
    };

    explicit nursery(block_pool& pool) : pool_(pool) { resize(smallest); }

    std::size_t size() const { return size_; }
    std::size_t bytes() const { return buckets_.capacity() * sizeof(position); }

    VIGIL_INLINE spot find(coded<Key> key) {
        position* const bucket = &bucket_of(key.code);
        position* link = bucket;
        for (; holds(*link); link = &queue_[*link].next) {
            if (same_value(queue_[*link].key, key.key)) [[likely]]
                return {bucket, link, &queue_[*link]};
        }
        return {bucket, link, nullptr};
    }

    // Null if there is none. Those that have left give up their room only here.
    VIGIL_INLINE member* oldest() {
        for (; !queue_.empty(); queue_.pop()) {
            if (!has_left(queue_.head())) return &queue_.front();
        }
        return nullptr;
    }

    // The one that oldest() has returned.
    VIGIL_INLINE void remove_oldest() {
        queue_.pop();
        --size_;
    }

    // These three are for a key that has members.
    VIGIL_INLINE bool has_several(spot at) const { return holds(at.newest->elder); }

    VIGIL_INLINE void remove_only(spot& at) {
        at.newest->elder = std::exchange(*at.link, at.newest->next);
        at.newest = nullptr;
        --size_;
    }

    // Asks the oldest first, by turning the key's links round and then back.
    VIGIL_INLINE void remove_if(spot at, const auto& leaves) {
        const position end = queue_.tail();
        position next = end;
        for (position here = *at.link; holds(here);) {
            std::swap(queue_[here].elder, next);
            std::swap(here, next);
        }

        position staying = lapsed();
        while (next != end) {
            const position here = std::exchange(next, queue_[next].elder);
            const bool goes = leaves(queue_[here]);
            queue_[here].elder = goes ? here : std::exchange(staying, here);
            size_ -= goes ? 1 : 0;
        }
        *at.link = at.newest->next;
        if (!holds(staying)) return;
        while (holds(*at.link) && *at.link - queue_.head() > staying - queue_.head()) at.link = &queue_[*at.link].next;
        queue_[staying].next = std::exchange(*at.link, staying);
    }

    // Before a member can be added. `evict` is given the oldest one if the ring is not to grow.
    VIGIL_INLINE void make_room(const auto& evict) {
        if (queue_.tail() == room_until_) [[unlikely]]
            make_more_room(evict);
    }

    // `fill` sets a new member up, and says whether it is to stay.
    VIGIL_INLINE void add(spot at, const Key& key, const auto& fill) {
        member& added = *std::construct_at(&queue_[queue_.tail()], key);
        if (!fill(added)) return;
        link(at, added, queue_.tail());
        queue_.take_in();
        ++size_;
    }

    // Oldest first.
    void for_each(const auto& visit) {
        for (position at = queue_.head(); at != queue_.tail(); ++at) {
            if (!has_left(at)) visit(queue_[at]);
        }
    }

    void reserve(std::size_t members) {
        most_ = std::clamp(std::bit_ceil(sparseness * std::min(members, largest)), capacity(), largest);
        resize(most_);
    }

private:
    static constexpr std::size_t smallest = 16;
    static constexpr std::size_t largest = std::max(smallest, std::bit_floor(std::size_t{512} * 1024 / sizeof(member)));
    static constexpr std::size_t sparseness = 64;  // it grows only if more than one place in so many is in use
    static constexpr std::size_t buckets_per_place = 4;

    std::size_t capacity() const { return buckets_.size() / buckets_per_place; }
    VIGIL_INLINE bool holds(position at) const { return static_cast<std::int32_t>(at - queue_.head()) >= 0; }
    VIGIL_INLINE bool has_left(position at) const { return queue_[at].elder == at; }
    VIGIL_INLINE position lapsed() const { return queue_.head() - 1; }
    VIGIL_INLINE position& bucket_of(std::uint64_t code) { return buckets_[scramble(code) >> shift_]; }

    [[gnu::noinline]] void make_more_room(auto evict) {
        if (member* const first = oldest(); queue_.size() == capacity()) {
            if (capacity() < most_ && size_ * sparseness > capacity()) return resize(2 * capacity());
            evict(*first);
            remove_oldest();
            oldest();
        }
        // Positions wrap round, so a link that had lapsed long enough would seem to hold again.
        if (queue_.tail() - linked_at_ > position{1} << 30U) relink();
        room_until_ = queue_.head() + static_cast<position>(capacity());
    }

    void resize(std::size_t places) {
        queue_.reserve(pool_, places);
        buckets_.resize(places * buckets_per_place);
        shift_ = 64 - std::countr_zero(buckets_.size());
        relink();
        room_until_ = queue_.head() + static_cast<position>(places);
    }

    void relink() {
        std::ranges::fill(buckets_, lapsed());
        for (position at = queue_.head(); at != queue_.tail(); ++at) {
            if (!has_left(at)) link(find({queue_[at].key}), queue_[at], at);
        }
        linked_at_ = queue_.tail();
    }

    VIGIL_INLINE void link(spot at, member& added, position place) {
        added.elder = at.newest == nullptr ? lapsed() : std::exchange(*at.link, at.newest->next);
        added.next = std::exchange(*at.bucket, place);
    }

    ring<member> queue_;
    std::vector<position> buckets_;
    std::size_t size_ = 0;
    int shift_ = 0;
    position room_until_ = 0;
    position linked_at_ = 0;
    std::size_t most_ = largest;
    block_pool& pool_;
};

}  // namespace vigil::detail
