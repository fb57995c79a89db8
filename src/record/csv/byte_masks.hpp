// Sorts 64 bytes at once into the two kinds that matter to a row with no quotes. Bit i stands for byte i.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace vigil::record::detail {

inline constexpr std::size_t mask_width = 64;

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

}  // namespace vigil::record::detail
