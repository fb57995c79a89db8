// Short plain numbers, read eight digits at a time. A loop over the digits would mispredict on every change of length.
#pragma once

#include <vigil/core/inline.hpp>
#include <vigil/record/little_endian.hpp>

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

// [-]whole[.fraction], with so few digits that nothing can overflow. Any other text is not `valid()`.
class short_number {
public:
    static constexpr std::size_t most_digits = 19;

    VIGIL_INLINE static short_number integer(padded_view field) {
        short_number number;
        const std::string_view digits = number.take_sign(field.text);
        number.whole = number.read(digits.data(), digits.size());
        return number;
    }

    VIGIL_INLINE static short_number decimal(padded_view field) {
        short_number number;
        const std::string_view text = number.take_sign(field.text);
        std::size_t point = leading_digits(text.data());
        if (point == word_size) point += leading_digits(text.data() + word_size);
        if (point >= text.size() || text[point] != '.') return integer(field);

        number.decimals = text.size() - point - 1;
        number.whole = number.read(text.data(), point);
        number.fraction = number.read(text.data() + point + 1, number.decimals);
        number.faults_ |= std::uint64_t{text.size() > most_digits};
        return number;
    }

    [[nodiscard]] bool valid() const { return faults_ == 0; }

    bool negative = false;
    std::uint64_t whole = 0;
    std::uint64_t fraction = 0;
    std::size_t decimals = 0;

private:
    static constexpr std::size_t word_size = 8;
    static constexpr std::uint64_t each_byte = 0x0101010101010101;

    static std::uint64_t digit_values(const char* at) { return load_little<std::uint64_t>(at) ^ ('0' * each_byte); }

    // Marks the first byte that is over 9. Its carry may mark later ones too.
    static std::uint64_t non_digits(std::uint64_t values) {
        return (values | (values + (0x80 - 10) * each_byte)) & (0x80 * each_byte);
    }

    static std::size_t leading_digits(const char* at) {
        return static_cast<std::size_t>(std::countr_zero(non_digits(digit_values(at)))) / 8;
    }

    std::string_view take_sign(std::string_view text) {
        negative = text.starts_with('-');
        return {text.data() + std::size_t{negative}, text.size() - std::size_t{negative}};
    }

    // Joins the digits into pairs, the pairs into fours, and the fours into one number.
    VIGIL_INLINE std::uint64_t read_word(const char* at, std::size_t count) {
        std::uint64_t values = digit_values(at) << (8 * (word_size - count));
        faults_ |= non_digits(values);
        values = (values * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
        values = (values * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
        return values * (1 + (std::uint64_t{10'000} << 32)) >> 32;
    }

    VIGIL_INLINE std::uint64_t read(const char* at, std::size_t count) {
        if (count - 1 < word_size) return read_word(at, count);
        if (count - 1 >= most_digits) return faults_ = 1;

        std::size_t done = (count - 1) % word_size + 1;
        std::uint64_t value = read_word(at, done);
        for (; done < count; done += word_size) {
            value = value * powers_of_ten[word_size] + read_word(at + done, word_size);
        }
        return value;
    }

    std::uint64_t faults_ = 0;
};

}  // namespace vigil::record::detail
