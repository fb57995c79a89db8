// Memory that is recycled, so that a warm rule never calls the allocator.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/core/foresight.hpp>
#include <vigil/core/function_ref.hpp>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

// Assignment, for a type that has none.
template <class T, class... Arguments>
VIGIL_INLINE void remake(T& object, Arguments&&... arguments) {
    std::destroy_at(&object);
    std::construct_at(&object, std::forward<Arguments>(arguments)...);
}

// Not T(), which would zero its padding too: a neighbour of a [[no_unique_address]] member may live there.
template <class T>
    requires std::is_class_v<T>
VIGIL_INLINE void remake(T& object) {
    std::destroy_at(&object);
    ::new (static_cast<void*>(&object)) T;
}

// Blocks of one size. They never move, and the last one given back is the next one taken, while it is still cached.
class slab {
public:
    static constexpr std::size_t alignment = 128;

    // It grows into `spare` while that lasts.
    explicit slab(std::size_t block_size = 0, std::span<std::byte>* spare = nullptr)
        : block_size_(block_size), spare_(spare) {}

    VIGIL_INLINE void* take() {
        if (free_ == nullptr) [[unlikely]]
            grow();
        return std::exchange(free_, free_->next);
    }

    const void* next() const { return free_; }

    VIGIL_INLINE void give_back(void* block) { free_ = ::new (block) free_block{free_}; }

    void reserve(std::size_t blocks) {
        if (blocks > capacity_) add_chunk(blocks - capacity_);
    }

    // Slow: it works out which blocks are taken, so that taking one need not record it.
    void for_each_taken(function_ref<void*> visit) const {
        std::vector<const void*> unused;
        for (const free_block* each = free_; each != nullptr; each = each->next) unused.push_back(each);
        if (unused.size() == capacity_) return;
        std::sort(unused.begin(), unused.end(), std::less<>{});
        for (const chunk& each : chunks_) {
            auto next_unused =
                std::lower_bound(unused.begin(), unused.end(), static_cast<void*>(each.bytes.get()), std::less<>{});
            for (std::size_t i = 0; i < each.blocks; ++i) {
                void* const block = each.bytes.get() + i * block_size_;
                next_unused != unused.end() && *next_unused == block ? static_cast<void>(++next_unused) : visit(block);
            }
        }
    }

    // The system lends a page only when it is first written to, which would be a pause.
    void touch_pages() {
        constexpr std::size_t page = 4096;
        for (const chunk& each : chunks_) {
            volatile std::byte* const bytes = each.bytes.get();
            for (std::size_t at = 0; at < each.blocks * block_size_; at += page) bytes[at] = bytes[at];
        }
    }

    std::size_t bytes() const { return capacity_ * block_size_; }
    std::size_t block_size() const { return block_size_; }

private:
    struct free_block {
        free_block* next;
    };
    struct release {
        void operator()(std::byte* bytes) const { ::operator delete(bytes, std::align_val_t{alignment}); }
    };
    struct chunk {
        std::unique_ptr<std::byte, release> bytes;
        std::size_t blocks;
    };

    // Chunks double up to a size whose first touch is still too short to be a pause.
    [[gnu::noinline]] void grow() {
        const std::size_t piece = std::max(block_size_, alignment);
        if (spare_ != nullptr && piece <= spare_->size()) {
            for (std::size_t at = 0; at < piece; at += block_size_) give_back(spare_->data() + at);
            *spare_ = spare_->subspan(piece);
            return;
        }
        constexpr std::size_t largest_chunk = std::size_t{32} * 1024;
        add_chunk(std::max<std::size_t>(1, std::min(capacity_, largest_chunk / block_size_)));
    }

    void add_chunk(std::size_t blocks) {
        auto* const bytes = static_cast<std::byte*>(::operator new(blocks * block_size_, std::align_val_t{alignment}));
        chunks_.push_back({{bytes, {}}, blocks});
        for (std::size_t i = blocks; i-- > 0;) give_back(bytes + i * block_size_);
        capacity_ += blocks;
    }

    free_block* free_ = nullptr;
    std::size_t block_size_;
    std::span<std::byte>* spare_;
    std::size_t capacity_ = 0;
    std::vector<chunk> chunks_;
};

template <class T>
class object_pool {
public:
    object_pool() = default;
    object_pool(const object_pool&) = delete;
    object_pool& operator=(const object_pool&) = delete;
    ~object_pool() {
        if constexpr (!std::is_trivially_destructible_v<T>) for_each([](T& object) { std::destroy_at(&object); });
    }

    template <class... Arguments>
    VIGIL_INLINE T& create(Arguments&&... arguments) {
        static_assert(alignof(T) <= slab::alignment);
        unbuilt room{blocks_, blocks_.take()};
        T* const made = ::new (room.block) T(std::forward<Arguments>(arguments)...);
        room.block = nullptr;
        return *made;
    }

    VIGIL_INLINE void destroy(T& object) {
        object.~T();
        blocks_.give_back(&object);
    }

    // For a pool whose objects die in no order, which scatters its free blocks.
    VIGIL_INLINE void foresee_next() const { prefetch(static_cast<const T*>(blocks_.next())); }

    // Slow, and in no particular order.
    void for_each(const auto& visit) const {
        blocks_.for_each_taken([&](void* block) { visit(*static_cast<T*>(block)); });
    }

    void reserve(std::size_t objects) { blocks_.reserve(objects); }
    std::size_t bytes() const { return blocks_.bytes(); }

private:
    // If a constructor throws, its block must not pass for an object when the pool is destroyed.
    struct unbuilt {
        slab& home;
        void* block;

        VIGIL_INLINE ~unbuilt() {
            if (block != nullptr) home.give_back(block);
        }
    };

    slab blocks_{std::max(sizeof(T), sizeof(void*))};
};

// A slab for each power of two.
class block_pool {
public:
    block_pool() {
        for (std::size_t i = 0; i < slabs_.size(); ++i) slabs_[i] = slab{smallest << i, &spare_};
    }
    block_pool(const block_pool&) = delete;
    block_pool& operator=(const block_pool&) = delete;

    slab& slab_for(std::size_t bytes) {
        return slabs_[static_cast<std::size_t>(std::bit_width((bytes - 1) / smallest))];
    }

    // Sets memory aside for blocks of any size. The amount is a guess, so it is not taken to extremes.
    void reserve(std::size_t wanted) {
        const std::size_t bytes = std::min(wanted, std::size_t{64} << 20U);
        if (bytes <= spare_.size()) return;
        slab& whole = reserves_.emplace_back(bytes);
        spare_ = {static_cast<std::byte*>(whole.take()), bytes};
    }

    void touch_pages() {
        for (slab& each : slabs_) each.touch_pages();
        for (slab& each : reserves_) each.touch_pages();
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const slab& each : reserves_) total += each.bytes();
        for (const slab& each : slabs_) total += each.bytes();
        return total;
    }

private:
    static constexpr std::size_t smallest = 32;

    std::array<slab, 36> slabs_;
    std::vector<slab> reserves_;  // of one block each
    std::span<std::byte> spare_;
};

// Uninitialised room for elements of T. It remembers its slab, so that whatever holds one needs no pool to die.
template <class T>
class block {
public:
    block() = default;
    explicit block(slab& home) : data_(static_cast<T*>(home.take())), home_(&home) {
        static_assert(alignof(T) <= slab::alignment);
    }
    block(block&& other) noexcept : data_(std::exchange(other.data_, nullptr)), home_(other.home_) {}
    block& operator=(block&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(home_, other.home_);
        return *this;
    }
    ~block() {
        if (data_ != nullptr) home_->give_back(static_cast<void*>(data_));
    }

    T* data() const { return data_; }
    block twin() const { return data_ == nullptr ? block{} : block{*home_}; }

private:
    T* data_ = nullptr;
    slab* home_ = nullptr;
};

// Lets a standard container draw on a block_pool.
template <class T>
struct pool_allocator {
    using value_type = T;

    block_pool* pool;

    explicit pool_allocator(block_pool& source) : pool(&source) {}
    template <class Other>
    pool_allocator(const pool_allocator<Other>& other) : pool(other.pool) {}

    T* allocate(std::size_t count) { return static_cast<T*>(slab_for(count).take()); }
    void deallocate(T* elements, std::size_t count) { slab_for(count).give_back(static_cast<void*>(elements)); }
    bool operator==(const pool_allocator&) const = default;

private:
    slab& slab_for(std::size_t count) { return pool->slab_for(count * sizeof(T)); }  // NOLINT(*-sizeof-expression)
};

}  // namespace vigil::detail
