// A circular list threaded through its members. Joining and leaving take no branch and no memory.
#pragma once

#include <vigil/core/inline.hpp>

namespace vigil::detail {

struct list_hook {
    list_hook* next = nullptr;
    list_hook* prior;  // set only while linked

    bool linked() const { return next != nullptr; }

    VIGIL_INLINE void link_before(list_hook& follower) {
        next = &follower;
        prior = follower.prior;
        prior->next = this;
        follower.prior = this;
    }

    VIGIL_INLINE void unlink() {
        prior->next = next;
        next->prior = prior;
        next = nullptr;
    }
};

class hook_list {
public:
    hook_list() : ends_{&ends_, &ends_} {}
    hook_list(const hook_list&) = delete;
    hook_list& operator=(const hook_list&) = delete;

    bool empty() const { return ends_.next == &ends_; }
    list_hook& front() const { return *ends_.next; }
    bool is_end(const list_hook& hook) const { return &hook == &ends_; }
    VIGIL_INLINE void push_back(list_hook& hook) { hook.link_before(ends_); }

    // `visit` may unlink the member that it is given.
    template <class Visit>
    VIGIL_INLINE void for_each(Visit&& visit) const {
        for (list_hook* hook = ends_.next; hook != &ends_;) {
            list_hook* const next = hook->next;
            visit(*hook);
            hook = next;
        }
    }

private:
    list_hook ends_;
};

// The same with no node for its ends, for lists that mostly have one member. That member joins and leaves without a
// store through a neighbour, which would hold up every load after it.
class short_list {
public:
    bool empty() const { return first_ == nullptr; }
    list_hook* first() const { return first_; }
    list_hook* last() const { return empty() ? nullptr : first_->prior; }
    list_hook* after(const list_hook& member) const { return member.next != first_ ? member.next : nullptr; }
    list_hook* before(const list_hook& member) const { return &member != first_ ? member.prior : nullptr; }

    VIGIL_INLINE void push_back(list_hook& hook) {
        if (!empty()) return hook.link_before(*first_);
        first_ = hook.next = hook.prior = &hook;
    }

    // Null stands for the front.
    void insert_after(list_hook* member, list_hook& hook) {
        if (member != nullptr) return hook.link_before(*member->next);
        push_back(hook);
        first_ = &hook;
    }

    VIGIL_INLINE void erase(list_hook& member) {
        if (member.next == &member) {
            first_ = member.next = nullptr;
        } else {
            first_ = first_ == &member ? member.next : first_;
            member.unlink();
        }
    }

    VIGIL_INLINE void for_each(const auto& visit) const {
        list_hook* const start = first_;
        if (start == nullptr) return;
        list_hook* member = start;
        do {
            visit(*member);
        } while ((member = member->next) != start);
    }

private:
    list_hook* first_ = nullptr;
};

// A hook with a tag, so that one object can be in several containers and be found again from each.
template <class Tag, class Hook>
struct tagged : Hook {};

template <class Owner, class Tag, class Hook>
Owner& owner_of(Hook& hook) {
    return static_cast<Owner&>(static_cast<tagged<Tag, Hook>&>(hook));
}

}  // namespace vigil::detail
