// A first-in-first-out queue on pooled memory. An element keeps its position for as long as it is queued.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vigil/core/archive.hpp>
#include <vigil/core/pool.hpp>

namespace vigil::detail {

template <class T>
class ring {
public:
    using position = std::uint32_t;  // wraps round

    ring() = default;
    ring(ring&& other) noexcept
        : room_(std::move(other.room_)),
          head_(std::exchange(other.head_, other.tail_)),
          tail_(other.tail_),
          capacity_(std::exchange(other.capacity_, 0)) {}
    ~ring() { clear(); }

    position head() const { return head_; }
    position tail() const { return tail_; }
    std::uint32_t size() const { return tail_ - head_; }
    bool empty() const { return head_ == tail_; }

    T& operator[](position at) { return room_.data()[at & (capacity_ - 1)]; }
    const T& operator[](position at) const { return room_.data()[at & (capacity_ - 1)]; }
    T& front() { return (*this)[head_]; }
    const T& front() const { return (*this)[head_]; }

    template <class... Arguments>
    VIGIL_INLINE void push(block_pool& pool, Arguments&&... arguments) {
        if (size() == capacity_) [[unlikely]]
            reserve(pool, std::size_t{capacity_} + 2);
        ::new (static_cast<void*>(&(*this)[tail_])) T{std::forward<Arguments>(arguments)...};
        ++tail_;
    }

    // For an element that has been made at tail(), in room that was there.
    void take_in() { ++tail_; }

    void pop() { std::destroy_at(&(*this)[head_++]); }
    void clear() {
        while (!empty()) pop();
    }

    void persist(auto& archive) {
        if (archive.restoring()) clear();
        persist_list(
            archive, size(), [&](std::size_t at) -> T& { return (*this)[head_ + static_cast<position>(at)]; },
            [&]() -> T& { return push(archive.pool()), (*this)[tail_ - 1]; });
    }

    [[gnu::noinline]] void reserve(block_pool& pool, std::size_t count) {
        if (count <= capacity_) return;
        const auto capacity = static_cast<std::uint32_t>(std::bit_ceil(count));
        block<T> larger{pool.slab_for(capacity * sizeof(T))};  // NOLINT(bugprone-sizeof-expression): T may be a pointer
        for (position at = head_; at != tail_; ++at) {
            std::construct_at(larger.data() + (at & (capacity - 1)), std::move((*this)[at]));
            std::destroy_at(&(*this)[at]);
        }
        room_ = std::move(larger);
        capacity_ = capacity;
    }

private:
    block<T> room_;
    position head_ = 0;
    position tail_ = 0;
    std::uint32_t capacity_ = 0;
};

}  // namespace vigil::detail
