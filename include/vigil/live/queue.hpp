// A bounded lock-free queue from one thread to one other.
//
// Each slot says for itself whether it is full, so a small element reaches the other core in one cache line. A queue
// with a shared write index sends two, one after the other.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vigil::live::detail {

inline constexpr std::size_t cache_line = 64;
// Processors fetch lines in pairs, so what two threads write is kept this far apart.
inline constexpr std::size_t apart = 2 * cache_line;

template <class T>
class queue {
public:
    // Rounds up to a power of two, and touches all of its memory now.
    explicit queue(std::size_t capacity) : slots_(std::bit_ceil(capacity)), mask_(slots_.size() - 1) {}
    queue(const queue&) = delete;
    queue& operator=(const queue&) = delete;
    ~queue() {
        while (front() != nullptr) pop();
    }

    std::size_t capacity() const { return mask_ + 1; }

    // For any thread.
    std::uint64_t pushed() const { return pushed_.load(std::memory_order_acquire); }
    std::uint64_t popped() const { return popped_.load(std::memory_order_acquire); }

    // For the producer.
    bool has_room() {
        const std::uint64_t position = pushed_.load(std::memory_order_relaxed);
        if (position == room_until_) [[unlikely]]
            room_until_ = popped() + capacity();
        return position != room_until_;
    }

    // For the producer, once has_room(). The element is what `make` returns, built in its slot.
    void push(const auto& make) {
        const std::uint64_t position = pushed_.load(std::memory_order_relaxed);
        slot& next = slots_[position & mask_];
        ::new (static_cast<void*>(&next.element)) T(make());
        next.filled_for.store(position + 1, std::memory_order_release);
        pushed_.store(position + 1, std::memory_order_release);
    }

    // For the consumer: the oldest element, or null.
    T* front() {
        const std::uint64_t position = popped_.load(std::memory_order_relaxed);
        slot& next = slots_[position & mask_];
        return next.filled_for.load(std::memory_order_acquire) == position + 1 ? &next.element : nullptr;
    }

    // For the consumer, once there is a front().
    void pop() {
        const std::uint64_t position = popped_.load(std::memory_order_relaxed);
        std::destroy_at(&slots_[position & mask_].element);
        popped_.store(position + 1, std::memory_order_release);
    }

private:
    struct alignas(std::max(cache_line, alignof(T))) slot {
        slot() {}   // NOLINT(*-equals-default): the union would delete it
        ~slot() {}  // NOLINT(*-equals-default)

        std::atomic<std::uint64_t> filled_for{0};  // the element's position, counted from 1
        union {
            T element;
        };
    };

    std::vector<slot> slots_;
    std::size_t mask_;
    alignas(apart) std::atomic<std::uint64_t> pushed_{0};
    std::uint64_t room_until_ = 0;
    alignas(apart) std::atomic<std::uint64_t> popped_{0};
};

}  // namespace vigil::live::detail
