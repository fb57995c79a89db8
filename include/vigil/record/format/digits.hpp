// Short plain numbers, read eight digits at a time. A loop over the digits would mispredict on every change of length.
#pragma once

#include <vigil/core/inline.hpp>
#include <vigil/core/little_endian.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vigil::record::detail {

// Text that is followed in memory by at least 16 bytes that may be read, as a value in a reader's buffer is.
struct padded_view {
    std::string_view text;
};

inline constexpr auto powers_of_ten = [] {
    std::array<std::uint64_t, 19> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
}();

// Up to 19 characters, so that nothing can overflow: digits and, if `WithPoint`, at most one point among them.
template <bool WithPoint>
class short_number {
public:
    // False for any other text.
    VIGIL_INLINE bool read(const char* at, std::size_t size) {
        if (size == 1) return (digits = static_cast<unsigned char>(*at ^ '0')) <= 9;  // a column of codes or flags
        if (size - 1 < word_size) return append(at, size);
        if (size - 1 >= powers_of_ten.size()) return false;

        const std::size_t head = (size - 1) % word_size + 1;
        if (!append(at, head) || !append(at + head, word_size)) return false;
        return size <= 2 * word_size || append(at + head + word_size, word_size);
    }

    std::uint64_t digits = 0;  // with the point left out
    std::size_t decimals = 0;

private:
    static constexpr std::size_t word_size = 8;
    static constexpr std::uint64_t each_byte = 0x0101010101010101;

    // Takes 1 to 8 characters. They are moved to the top of a word, which puts zeros in front of them.
    VIGIL_INLINE bool append(const char* at, std::size_t count) {
        std::uint64_t values = (vigil::detail::load_little<std::uint64_t>(at) ^ ('0' * each_byte))
                               << (8 * (word_size - count));
        const std::uint64_t over_nine = (values | (values + (0x80 - 10) * each_byte)) & (0x80 * each_byte);
        if (over_nine == 0) {
            digits = digits * powers_of_ten[word_size] + join(values);
            if (has_point_) decimals += word_size;
            return true;
        }

        const std::uint64_t point = over_nine >> 7;  // a 1 in the point's byte, if that is what it is
        values ^= point * ('.' ^ '0');
        if (!WithPoint || has_point_ || (point & (point - 1)) != 0 || (values & (point * 0xFF)) != 0) return false;
        has_point_ = true;
        decimals = static_cast<std::size_t>(std::countl_zero(over_nine)) / 8;
        const std::uint64_t before_point = values & (point - 1);
        digits = digits * powers_of_ten[word_size - 1] + join(values - before_point + (before_point << 8));
        return true;
    }

    // Joins the digits into pairs, the pairs into fours, and the fours into one number.
    static std::uint64_t join(std::uint64_t values) {
        values = (values * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
        values = (values * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
        return values * (1 + (std::uint64_t{10'000} << 32)) >> 32;
    }

    bool has_point_ = false;
};

}  // namespace vigil::record::detail
