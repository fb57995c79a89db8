// The attempts that wait at a step under oldest_first, which are offered an event in order of age.
//
// Attempts that pair off mostly come in that order, and join the back of a list. One that comes late waits in a heap,
// until an offer passes its place.
#pragma once

#include <utility>
#include <vigil/engine/indexes.hpp>

namespace vigil::detail {

class age_queue {
public:
    struct hook : list_hook, heap_hook {
        bool linked() const { return list_hook::linked() || heap_hook::linked(); }
    };
    using late_heap = indexed_heap<arrival_number, std::less<>>;

    bool empty() const { return in_order_.empty() && late_.empty(); }

    VIGIL_INLINE void insert(hook& member, const auto& age_of, block_pool& pool) {
        if (in_order_.empty() || age_of(as_hook(*in_order_.last())) < age_of(member)) [[likely]]
            return in_order_.push_back(member);
        late_.insert(member, age_of(member), pool);
    }

    VIGIL_INLINE void erase(hook& member) {
        member.list_hook::linked() ? in_order_.erase(member) : late_.erase(member);
    }

    // In no particular order.
    VIGIL_INLINE void for_each(const auto& visit) const {
        in_order_.for_each([&](list_hook& member) VIGIL_INLINED { visit(as_hook(member)); });
        late_.for_each_reached([](arrival_number) { return true; }, [&](heap_hook& member) { visit(as_hook(member)); });
    }

    // Oldest first, until `offer` returns true. It may erase the member that it is given.
    VIGIL_INLINE void offer_in_turn(const auto& age_of, const auto& offer) {
        for (list_hook* at = in_order_.first();;) {
            if (!late_.empty() && (at == nullptr || late_.top().key < age_of(as_hook(*at)))) [[unlikely]]
                at = &list_oldest_before(at);
            if (at == nullptr || offer(as_hook(*std::exchange(at, in_order_.after(*at))))) return;
        }
    }

private:
    static hook& as_hook(auto& part) { return static_cast<hook&>(part); }

    // Null stands for the end.
    list_hook& list_oldest_before(list_hook* younger) {
        hook& oldest = as_hook(*late_.top().member);
        late_.erase(oldest);
        in_order_.insert_after(younger != nullptr ? in_order_.before(*younger) : in_order_.last(), oldest);
        return oldest;
    }

    short_list in_order_;
    late_heap late_;
};

// Takes the place of list_index. The store inserts, because it knows the ages.
struct queue_index : list_index {
    using hook = age_queue::hook;
    using local = age_queue;

    static bool is_filed_as(const hook&, const local&, entry, std::uint64_t) { return true; }
    VIGIL_INLINE static void erase(hook& member, local& waiting) { waiting.erase(member); }
    static void reserve(std::size_t attempts, block_pool& pool) { local::late_heap::set_aside(pool, attempts); }
};

}  // namespace vigil::detail
