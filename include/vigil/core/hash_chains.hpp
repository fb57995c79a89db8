// A hash table threaded through its members, which it finds by a 64-bit code.
//
// Keys and attempts come and go with every event. An open-addressed table wears out under that churn and must be
// rebuilt now and then, which is an allocation and a pause. Chains do not, and a member leaves without a lookup.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

struct chain_hook {  // NOLINT(*-member-init): `code` and `next` are set only while linked
    std::uint64_t code;
    chain_hook* next;
    chain_hook** link = nullptr;  // the pointer that points here

    bool linked() const { return link != nullptr; }
};

// Spreads codes that differ in few bits, or by a fixed stride, over the high bits.
constexpr std::uint64_t scramble(std::uint64_t code) {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    code *= golden;
    return (code ^ (code >> 32)) * golden;
}

class hash_chains {
public:
    // Every chain stops at `end`.
    explicit hash_chains(chain_hook& end) : end_(&end) { rebuild(64); }
    hash_chains(const hash_chains&) = delete;
    hash_chains& operator=(const hash_chains&) = delete;

    std::size_t size() const { return size_; }

    // The first member with this code, or the end. Giving the end the code leaves one branch for hit and miss alike.
    VIGIL_INLINE chain_hook& find(std::uint64_t code) const {
        end_->code = code;
        return first_from(buckets_[bucket_of(code)], code);
    }

    // Goes on from what find() returned.
    static chain_hook& find_next(const chain_hook& found) { return first_from(found.next, found.code); }

    VIGIL_INLINE void insert(chain_hook& hook, std::uint64_t code) {
        if (size_ == capacity_) [[unlikely]] rebuild(buckets_.size() * 2);
        hook.code = code;
        link(hook);
        ++size_;
    }

    void erase(chain_hook& hook) {
        *hook.link = hook.next;
        hook.next->link = hook.link;
        hook.link = nullptr;
        --size_;
    }

    void reserve(std::size_t members) {
        std::size_t buckets = buckets_.size();
        while (capacity_of(buckets) < members) buckets *= 2;
        if (buckets != buckets_.size()) rebuild(buckets);
    }

    // `visit` may erase the member that it is given.
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (chain_hook* head : buckets_) walk(head, visit);
    }

private:
    // A collision costs a mispredicted branch, so a table that fits the cache stays sparse. A large one saves memory.
    static std::size_t capacity_of(std::size_t buckets) {
        constexpr std::size_t cached = std::size_t{1} << 16;
        return buckets <= cached ? buckets / 16 : buckets / 2;
    }

    static chain_hook& first_from(chain_hook* hook, std::uint64_t code) {
        while (hook->code != code) [[unlikely]] hook = hook->next;
        return *hook;
    }

    template <class Visit>
    void walk(chain_hook* hook, Visit&& visit) const {
        while (hook != end_) {
            chain_hook* const next = hook->next;
            visit(*hook);
            hook = next;
        }
    }

    std::size_t bucket_of(std::uint64_t code) const { return scramble(code) >> shift_; }

    void link(chain_hook& hook) {
        chain_hook*& head = buckets_[bucket_of(hook.code)];
        hook.next = head;
        hook.link = &head;
        head->link = &hook.next;
        head = &hook;
    }

    [[gnu::noinline]] void rebuild(std::size_t buckets) {
        std::vector<chain_hook*> old(buckets, end_);
        old.swap(buckets_);
        shift_ = 64 - std::countr_zero(buckets);
        capacity_ = capacity_of(buckets);
        for (chain_hook* head : old) walk(head, [&](chain_hook& hook) { link(hook); });
    }

    std::vector<chain_hook*> buckets_;
    chain_hook* end_;
    int shift_ = 0;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace vigil::detail
