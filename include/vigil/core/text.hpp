// Character arrays as text: what a char[N] field reads as.
#pragma once

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vigil/core/inline.hpp>

namespace vigil {

// Up to Size characters. Whatever followed the first NUL is zeroed, so equal texts have equal bytes.
template <std::size_t Size>
class fixed_text {
public:
    constexpr fixed_text() = default;

    constexpr fixed_text(const char* source, std::size_t length) {
        for (std::size_t i = 0; i < length && i < Size && source[i] != '\0'; ++i) letters_[i] = source[i];
    }

    // Reads Size bytes a word at a time: the length of a symbol is a branch that no processor predicts.
    VIGIL_INLINE static fixed_text from_bytes(const char* source) {
        if constexpr (std::endian::native != std::endian::little) return {source, Size};
        fixed_text text;
        std::uint64_t keep = ~std::uint64_t{0};
        for (std::size_t at = 0; at < Size; at += 8) {
            const std::size_t width = Size - at < 8 ? Size - at : 8;
            std::uint64_t word = 0;
            std::memcpy(&word, source + at, width);
            const std::uint64_t nuls = (word - 0x0101010101010101) & ~word & 0x8080808080808080;
            word &= keep & (nuls ^ (nuls - 1));
            keep = nuls == 0 ? keep : 0;
            std::memcpy(text.letters_.data() + at, &word, width);
        }
        return text;
    }

    constexpr std::string_view view() const {
        const std::string_view all{letters_.data(), Size};
        return all.substr(0, all.find('\0'));
    }

    // A key goes back into the user's structs as whatever text type they hold.
    constexpr operator std::string_view() const { return view(); }
    constexpr operator std::array<char, Size>() const { return letters_; }
    operator std::string() const { return std::string{view()}; }

    friend VIGIL_INLINE bool operator==(const fixed_text& a, const fixed_text& b) {
        return std::memcmp(&a, &b, Size) == 0;
    }
    friend constexpr bool operator==(const fixed_text& a, std::string_view b) { return a.view() == b; }
    friend constexpr auto operator<=>(const fixed_text& a, const fixed_text& b) { return a.view() <=> b.view(); }

private:
    std::array<char, Size> letters_{};
};

namespace detail {

// The size of a character array, and 0 for any other type.
template <class T>
inline constexpr std::size_t text_size = 0;
template <std::size_t Size>
inline constexpr std::size_t text_size<char[Size]> = Size;
template <std::size_t Size>
inline constexpr std::size_t text_size<std::array<char, Size>> = Size;
template <std::size_t Size>
inline constexpr std::size_t text_size<fixed_text<Size>> = Size;

template <class T>
concept textual = text_size<T> != 0 || std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;

}  // namespace detail
}  // namespace vigil

template <std::size_t Size>
struct fmt::formatter<vigil::fixed_text<Size>> : fmt::formatter<std::string_view> {
    auto format(const vigil::fixed_text<Size>& text, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(text.view(), context);
    }
};
