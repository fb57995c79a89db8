// Character tests that, unlike <cctype>'s, ignore the locale.
#pragma once

#include <algorithm>
#include <string_view>

namespace vigil::record::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_ending(char c) { return c == '\n' || c == '\r'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Every byte of a character outside ASCII counts as a letter.
constexpr bool is_letter(char c) {
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

// Apart from letter case, spaces and punctuation.
constexpr bool equal_as_names(std::string_view a, std::string_view b) {
    const auto significant = [](char c) { return is_letter(c) || is_digit(c); };
    auto left = a.begin();
    auto right = b.begin();
    for (;; ++left, ++right) {
        left = std::find_if(left, a.end(), significant);
        right = std::find_if(right, b.end(), significant);
        if (left == a.end() || right == b.end()) return left == a.end() && right == b.end();
        if (to_lower(*left) != to_lower(*right)) return false;
    }
}

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

}  // namespace vigil::record::detail
