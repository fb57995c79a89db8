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

// There must be one of the two, and 16 readable bytes after it.
inline const char* find_either(const char* at, char one, char other) {
#ifdef __SSE2__
    for (;; at += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
        const int found = _mm_movemask_epi8(
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other))));
        if (found != 0) return at + std::countr_zero(static_cast<unsigned>(found));
    }
#else
    while (*at != one && *at != other) ++at;
    return at;
#endif
}

}  // namespace vigil::record::detail
