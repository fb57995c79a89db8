// Fetching the memory that the coming events of a range will need, while the current one is dealt with.
//
// A runner or table that can do so has misses_cache() and foresee<Sight>(...), which changes nothing. Each event is
// foreseen twice, since what is fetched from afar says where the rest is.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

// How many events ahead.
enum class sight : std::uint8_t { near = 6, far = 12 };

// More rows than this are unlikely to be in a core's own cache.
inline constexpr std::size_t cached_rows = 2048;

// The start of an object, which may be null.
template <class T>
VIGIL_INLINE void prefetch(const T* object) {
    const auto start = reinterpret_cast<std::uintptr_t>(object);
    for (const std::size_t offset : {std::size_t{0}, std::min<std::size_t>(sizeof(T), 65) - 1})
        __builtin_prefetch(reinterpret_cast<const void*>(start + offset));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace vigil::detail
