// A hash table threaded through its members, which it finds by a 64-bit code.
//
// Keys and attempts come and go with every event. An open-addressed table wears out under that churn and must be
// rebuilt now and then, which is an allocation and a pause. Chains do not, and a member leaves without a lookup.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>
#include <vigil/core/scatter.hpp>

namespace vigil::detail {

struct chain_hook {               // `code` and `next` are set only while linked
    chain_hook** link = nullptr;  // the pointer that points here
    chain_hook* next;
    std::uint64_t code;

    bool linked() const { return link != nullptr; }
};

class hash_chains {
public:
    // Every chain stops at `end`.
    explicit hash_chains(chain_hook& end) : end_(&end) {
        end.next = &end;
        rebuild(fewest_buckets);
    }
    hash_chains(const hash_chains&) = delete;
    hash_chains& operator=(const hash_chains&) = delete;

    std::size_t size() const { return size_; }
    std::size_t bytes() const { return buckets_.capacity() * sizeof(void*); }

    // The first member with this code, or the end. Giving the end the code leaves one branch for hit and miss alike.
    VIGIL_INLINE chain_hook& find(std::uint64_t code) {
        end_->code = code;
        chain_hook* const head = bucket_of(code);
        if (head->code == code) [[likely]]
            return *head;
        if (head->next == end_) return *end_;
        return find_beyond_head(code);
    }

    // Most likely the member with this code, if there is one.
    VIGIL_INLINE chain_hook* const& likeliest(std::uint64_t code) { return bucket_of(code); }

    // Goes on from what find() returned.
    static chain_hook& find_next(const chain_hook& found) {
        chain_hook* at = found.next;
        while (at->code != found.code) at = at->next;
        return *at;
    }

    VIGIL_INLINE void insert(chain_hook& hook, std::uint64_t code) {
        if (size_ - sparse_ >= span_) [[unlikely]]  // too few or too many
            resize();
        hook.code = code;
        link(hook);
        ++size_;
    }

    VIGIL_INLINE void erase(chain_hook& hook) {
        unlink(hook);
        hook.link = nullptr;
        --size_;
    }

    void reserve(std::size_t members) {
        least_buckets_ = buckets_for(members, least_buckets_);
        const std::size_t buckets = buckets_for(members, buckets_.size());
        if (buckets != buckets_.size() || sparse_ != 0) rebuild(buckets);
    }

    template <class Visit>
    void for_each(Visit&& visit) const {
        for (chain_hook* head : buckets_) walk(head, visit);
    }

private:
    // A collision costs a mispredicted branch, so a table that fits the cache stays sparse. A large one saves memory.
    static std::size_t capacity_of(std::size_t buckets) {
        constexpr std::size_t cached = 2048;
        constexpr std::size_t large = 65'536;
        return buckets / (buckets <= cached ? 16 : buckets <= large ? 3 : 2);
    }

    chain_hook*& bucket_of(std::uint64_t code) { return buckets_[scatter_.place_of(code)]; }

    // Moves what it finds to the front, so that a hot key pays for a collision once.
    [[gnu::noinline]] chain_hook& find_beyond_head(std::uint64_t code) {
        constexpr int implausible_collisions = 10;
        int collisions = 0;
        chain_hook* at = bucket_of(code);
        for (; at->code != code; at = at->next) collisions += at->code != at->next->code ? 1 : 0;
        if (collisions > implausible_collisions && scatter_.can_change()) [[unlikely]] {
            scatter_.change();
            rebuild(buckets_.size());
            return find(code);
        }
        if (at != end_) {
            unlink(*at);
            link(*at);
        }
        return *at;
    }

    static std::size_t buckets_for(std::size_t members, std::size_t least) {
        while (capacity_of(least) < members) least *= 2;
        return least;
    }

    // The buckets of a burst would make each later lookup miss the cache. Once that has cost more than a walk over
    // them, only the first are used. The rest stay allocated for the next burst.
    [[gnu::noinline]] void resize() {
        if (size_ < sparse_ && ++sparse_inserts_ < buckets_.size() / 32) return;
        rebuild(size_ < sparse_ ? buckets_for(2 * size_, least_buckets_) : buckets_.size() * 2);
    }

    // In place. A member that lands in a bucket still to come is only linked there again.
    void rebuild(std::size_t buckets) {
        const std::size_t old = buckets_.size();
        buckets_.resize(std::max(old, buckets), end_);
        scatter_.fit_to(buckets);
        for (std::size_t i = old; i-- > 0;)
            walk(std::exchange(buckets_[i], end_), [&](chain_hook& hook) { link(hook); });
        buckets_.resize(buckets);
        sparse_ = buckets > least_buckets_ ? buckets / 256 : 0;
        span_ = capacity_of(buckets) - sparse_;
        sparse_inserts_ = 0;
    }

    template <class Visit>
    void walk(chain_hook* hook, Visit&& visit) const {
        while (hook != end_) {
            chain_hook* const next = hook->next;
            visit(*hook);
            hook = next;
        }
    }

    VIGIL_INLINE void link(chain_hook& hook) {
        chain_hook*& head = bucket_of(hook.code);
        hook.next = head;
        hook.link = &head;
        head->link = &hook.next;
        head = &hook;
    }

    VIGIL_INLINE static void unlink(const chain_hook& hook) {
        *hook.link = hook.next;
        hook.next->link = hook.link;
    }

    static constexpr std::size_t fewest_buckets = 64;

    std::vector<chain_hook*> buckets_;
    chain_hook* end_;
    scatter<fewest_buckets> scatter_;
    std::size_t size_ = 0;
    std::size_t sparse_ = 0;  // with fewer members it may shrink
    std::size_t span_ = 0;    // with this many more it grows
    std::size_t sparse_inserts_ = 0;
    std::size_t least_buckets_ = 65'536;  // that it shrinks to
};

}  // namespace vigil::detail
