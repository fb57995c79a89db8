// A first-in-first-out queue in a chain of pooled blocks, for one that may grow long.
//
// Unlike a ring it copies nothing as it grows, and touches no more memory than it holds at its longest. The block that
// has just been read to its end is the next to be written, while it is still cached.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vigil/core/pool.hpp>

namespace vigil::detail {

template <class T>
class block_queue {
public:
    explicit block_queue(block_pool& pool) : pool_(pool) {}
    block_queue(const block_queue&) = delete;
    block_queue& operator=(const block_queue&) = delete;
    ~block_queue() {
        clear();
        for (header* chain : {first_, spare_}) {
            while (chain != nullptr) {
                header* const each = std::exchange(chain, chain->next);
                each->home->give_back(each);
            }
        }
    }

    VIGIL_INLINE bool empty() const { return front_ == back_; }
    VIGIL_INLINE T& front() const { return *front_; }

    template <class... Arguments>
    VIGIL_INLINE T& push(Arguments&&... arguments) {
        if (back_ == back_end_) [[unlikely]]
            extend();
        T* const added = ::new (static_cast<void*>(back_)) T{std::forward<Arguments>(arguments)...};
        back_ = added + 1;
        return *added;
    }

    // `takes(first)` must not use the queue.
    VIGIL_INLINE void pop_while(const auto& takes) {
        T* at = front_;
        while (at != back_ && takes(*at)) {
            std::destroy_at(at++);
            if (at == front_end_) [[unlikely]]
                at = leave_block();
        }
        front_ = at;
    }

    void clear() {
        pop_while([](const T&) { return true; });
    }

    VIGIL_INLINE void for_each(const auto& visit) const {
        for (header* each = first_; each != nullptr; each = each->next) {
            T* const end = each == last_ ? back_ : each->end;
            for (T* at = each == first_ ? front_ : each->begin(); at != end; ++at) visit(*at);
        }
    }

    // The first block may be all but used up.
    void reserve(std::size_t count) {
        while (capacity_ < count + std::min(count, largest_block / sizeof(T) + fewest)) add_spare();
    }

private:
    struct alignas(std::max(alignof(T), alignof(void*))) header {
        header* next;
        slab* home;
        T* end;

        T* begin() { return reinterpret_cast<T*>(this + 1); }
    };

    static constexpr std::size_t fewest = 4;
    static constexpr std::size_t largest_block = 8192;

    // Blocks double, so that a short queue stays small.
    void add_spare() {
        slab& home = pool_.slab_for(
            std::max(sizeof(header) + fewest * sizeof(T), std::min(capacity_ * sizeof(T), largest_block)));
        const std::size_t count = (home.block_size() - sizeof(header)) / sizeof(T);
        spare_ = ::new (home.take()) header{spare_, &home, nullptr};
        spare_->end = spare_->begin() + count;
        capacity_ += count;
    }

    [[gnu::noinline]] void extend() {
        if (spare_ == nullptr) add_spare();
        header* const added = std::exchange(spare_, spare_->next);
        added->next = nullptr;
        last_ != nullptr ? void(last_->next = added) : read_from(added);
        last_ = added;
        back_ = added->begin();
        back_end_ = added->end;
    }

    [[gnu::noinline]] T* leave_block() {
        header* const left = first_;
        if (left == last_) {
            front_ = back_ = left->begin();
        } else {
            read_from(left->next);
            left->next = std::exchange(spare_, left);
        }
        return front_;
    }

    void read_from(header* next) {
        first_ = next;
        front_ = next->begin();
        front_end_ = next->end;
    }

    T* front_ = nullptr;
    T* front_end_ = nullptr;
    T* back_ = nullptr;
    T* back_end_ = nullptr;
    header* first_ = nullptr;
    header* last_ = nullptr;
    header* spare_ = nullptr;
    std::size_t capacity_ = 0;
    block_pool& pool_;
};

}  // namespace vigil::detail
