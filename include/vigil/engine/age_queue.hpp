// The attempts that wait at a step under oldest_first, which are offered an event in order of age.
//
// Attempts that pair off mostly come in that order, and join the back of a list. One that comes late waits in a heap,
// until an offer passes its place.
#pragma once

#include <functional>
#include <vigil/condition/frame.hpp>
#include <vigil/core/list.hpp>
#include <vigil/engine/heap.hpp>

namespace vigil::detail {

class age_queue {
public:
    struct hook : list_hook, heap_hook {
        arrival_number age;  // set only while linked

        bool linked() const { return list_hook::linked() || heap_hook::linked(); }
    };
    using late_heap = indexed_heap<arrival_number, std::less<>>;

    bool empty() const { return in_order_.empty() && late_.empty(); }

    VIGIL_INLINE void insert(hook& member, arrival_number age, block_pool& pool) {
        member.age = age;
        if (in_order_.empty() || as_hook(*in_order_.last()).age < age) [[likely]]
            return in_order_.push_back(member);
        late_.insert(member, age, pool);
    }

    VIGIL_INLINE void erase(hook& member) {
        member.list_hook::linked() ? in_order_.erase(member) : late_.erase(member);
    }

    // Oldest first, until `offer` returns true. It may erase the member that it is given, and with the last, the queue.
    VIGIL_INLINE void offer_in_turn(const auto& offer) {
        for (list_hook* at = in_order_.first();;) {
            if (!late_.empty() && (at == nullptr || late_.top().key < as_hook(*at).age)) [[unlikely]]
                at = &list_oldest_before(at);
            if (at == nullptr) return;
            list_hook* const next = in_order_.after(*at);
            const bool is_last = next == nullptr && late_.empty();
            if (offer(as_hook(*at)) || is_last) return;
            at = next;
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

}  // namespace vigil::detail
