// Finds delimiters many bytes at a time. In a mask, bit i stands for byte i.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace vigil::record::detail {

inline constexpr std::size_t mask_width = 64;

// The two kinds of byte that matter to a CSV row with no quotes.
struct byte_masks {
    std::uint64_t delimiters = 0;
    std::uint64_t low = 0;  // bytes up to '"': one comparison finds line endings, spaces, tabs and quotes

    bool operator==(const byte_masks&) const = default;
};

inline byte_masks classify_portably(const char* block, char delimiter) {
    byte_masks masks;
    for (std::size_t i = 0; i < mask_width; ++i) {
        masks.delimiters |= std::uint64_t{block[i] == delimiter} << i;
        masks.low |= std::uint64_t{static_cast<unsigned char>(block[i]) <= '"'} << i;
    }
    return masks;
}

inline byte_masks classify(const char* block, char delimiter) {
#ifdef __SSE2__
    const auto bits = [](__m128i matches) { return static_cast<std::uint64_t>(_mm_movemask_epi8(matches)); };
    byte_masks masks;
    for (std::size_t i = 0; i < mask_width; i += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
        masks.delimiters |= bits(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(delimiter))) << i;
        masks.low |= bits(_mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8('"')))) << i;
    }
    return masks;
#else
    return classify_portably(block, delimiter);
#endif
}

// The first byte that passes `test`, which is given a signed char or a vector of them. There must be such a byte, and
// 16 readable ones after it.
inline const char* find_first(const char* at, auto test) {
#ifdef __SSE2__
    using bytes [[gnu::vector_size(16)]] = signed char;
    for (;; at += sizeof(bytes)) {
        const auto passed = test(std::bit_cast<bytes>(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at))));
        const auto mask = static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(passed)));
        if (mask != 0) return at + std::countr_zero(mask);
    }
#else
    while (!test(static_cast<signed char>(*at))) ++at;
    return at;
#endif
}

}  // namespace vigil::record::detail
