// A vector on pooled memory. The pool is named only when it grows, so a state that holds one stays plain data.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vigil/core/archive.hpp>
#include <vigil/core/pool.hpp>

namespace vigil::detail {

template <class T>
class buffer {
public:
    buffer() = default;
    buffer(const buffer& other) : room_(other.room_.twin()), size_(other.size_), capacity_(other.capacity_) {
        std::uninitialized_copy_n(other.begin(), size_, begin());
    }
    buffer(buffer&& other) noexcept { swap(other); }
    buffer& operator=(buffer other) noexcept {
        swap(other);
        return *this;
    }
    ~buffer() { clear(); }

    T* begin() { return room_.data(); }
    T* end() { return begin() + size_; }
    const T* begin() const { return room_.data(); }
    const T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) { return begin()[index]; }
    const T& operator[](std::size_t index) const { return begin()[index]; }
    T& back() { return end()[-1]; }
    const T& back() const { return end()[-1]; }
    std::span<const T> view() const { return {begin(), size_}; }

    std::uint32_t size() const { return size_; }
    std::uint32_t capacity() const { return capacity_; }
    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == capacity_; }

    // The arguments must not refer into the buffer.
    template <class... Arguments>
    VIGIL_INLINE T& append(block_pool& pool, Arguments&&... arguments) {
        if (full()) [[unlikely]]
            reserve(pool, std::size_t{size_} * 2 + (size_ < 8 ? 1 : 0));  // one more may double the block again
        return append_to_room(std::forward<Arguments>(arguments)...);
    }

    // For a buffer that is not full.
    template <class... Arguments>
    VIGIL_INLINE T& append_to_room(Arguments&&... arguments) {
        T* const added = ::new (static_cast<void*>(end())) T(std::forward<Arguments>(arguments)...);
        ++size_;
        return *added;
    }

    [[gnu::noinline]] void reserve(block_pool& pool, std::size_t count) {
        if (count > capacity_) grow(pool, count);
    }

    VIGIL_INLINE void grow(block_pool& pool, std::size_t count) {
        slab& home = pool.slab_for(count * sizeof(T));
        block<T> larger{home};
        std::uninitialized_move_n(begin(), size_, larger.data());
        std::destroy_n(begin(), size_);
        room_ = std::move(larger);
        capacity_ = static_cast<std::uint32_t>(home.block_size() / sizeof(T));
    }

    VIGIL_INLINE void truncate(std::uint32_t count) {
        std::destroy(begin() + count, end());
        size_ = count;
    }
    void pop_back() { truncate(size_ - 1); }
    void clear() { truncate(0); }

    // Keeps the order, and asks no assignment of T: an event may have const members.
    template <class Predicate>
    void remove_if(Predicate&& unwanted) {
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0; i < size_; ++i) {
            if (!unwanted(begin()[i])) move_down(i, kept++);
        }
        truncate(kept);
    }

    void drop_front(std::uint32_t count) {
        for (std::uint32_t i = count; i < size_; ++i) move_down(i, i - count);
        truncate(size_ - count);
    }

    void persist(auto& archive) {
        if (archive.restoring()) clear();
        persist_list(
            archive, size_, [&](std::size_t at) -> T& { return begin()[at]; },
            [&]() -> T& { return append(archive.pool()); });
    }

private:
    void move_down(std::uint32_t from, std::uint32_t to) {
        if (from != to) remake(begin()[to], std::move(begin()[from]));
    }

    void swap(buffer& other) noexcept {
        std::swap(room_, other.room_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    block<T> room_;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
};

}  // namespace vigil::detail
