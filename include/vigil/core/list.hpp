// A circular list threaded through its members. Joining and leaving take no branch and no memory.
#pragma once

#include <vigil/core/inline.hpp>

namespace vigil::detail {

struct list_hook {
    list_hook* next = nullptr;
    list_hook* prior;  // set only while linked

    bool linked() const { return next != nullptr; }

    void link_before(list_hook& follower) {
        next = &follower;
        prior = follower.prior;
        prior->next = this;
        follower.prior = this;
    }

    void unlink() {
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
    list_hook& back() const { return *ends_.prior; }
    bool is_end(const list_hook& hook) const { return &hook == &ends_; }
    void push_back(list_hook& hook) { hook.link_before(ends_); }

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

// A hook with a tag, so that one object can be in several containers and be found again from each.
template <class Tag, class Hook>
struct tagged : Hook {};

template <class Owner, class Tag, class Hook>
Owner& owner_of(Hook& hook) {
    return static_cast<Owner&>(static_cast<tagged<Tag, Hook>&>(hook));
}

}  // namespace vigil::detail
