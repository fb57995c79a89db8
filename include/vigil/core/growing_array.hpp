// Arrays that only grow.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>
#include <vigil/core/pool.hpp>

namespace vigil::detail {

inline constexpr std::size_t line_bytes = 64;

// Its elements never move.
template <class T>
class paged_array {
public:
    VIGIL_INLINE T& operator[](std::size_t at) const { return pages_[at / per_page]->elements[at % per_page]; }

    std::size_t bytes() const { return pages_.size() * sizeof(page); }

    void extend_to(std::size_t count) {
        while (pages_.size() * per_page < count) pages_.push_back(std::make_unique<page>());
    }

private:
    static constexpr std::size_t per_page = std::max<std::size_t>(4, std::bit_floor(1024 / sizeof(T)));

    struct alignas(std::max(line_bytes, alignof(T))) page {
        std::array<T, per_page> elements;
    };

    std::vector<std::unique_ptr<page>> pages_;
};

// Its elements are one load nearer, and move as it grows.
template <class T>
class flat_array {
public:
    VIGIL_INLINE T& operator[](std::size_t at) const { return slots_[at].element; }

    std::size_t bytes() const { return size_ * sizeof(slot); }

    void extend_to(std::size_t count) {
        if (count <= size_) return;
        const std::size_t size = std::max(count, size_ + size_ / 2);
        auto larger = std::make_unique<slot[]>(size);
        for (std::size_t i = 0; i < size_; ++i) remake(larger[i], std::move(slots_[i]));
        slots_ = std::move(larger);
        size_ = size;
    }

private:
    // Aligned as far as its size allows, so that fewer lie across two cache lines.
    struct alignas(std::max(std::min(line_bytes, std::size_t{1} << std::countr_zero(sizeof(T))), alignof(T))) slot {
        T element;
    };

    std::unique_ptr<slot[]> slots_;
    std::size_t size_ = 0;
};

template <class T>
using growing_array = std::conditional_t<std::is_nothrow_move_constructible_v<T>, flat_array<T>, paged_array<T>>;

}  // namespace vigil::detail
