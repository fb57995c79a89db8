#include "spelling.hpp"

#include <vigil/record/format/numbers.hpp>

#include <algorithm>
#include <cstdint>

#include "../ascii.hpp"

namespace vigil::record::detail {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits{text.begin(), std::ranges::find_if_not(text, is_digit)};
    text.remove_prefix(digits.size());
    return digits;
}

bool skip_group_separator(std::string_view& text, char decimal_mark) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    constexpr std::string_view narrow_no_break_space = "\xE2\x80\xAF";
    return skip(text, decimal_mark == '.' ? "," : ".") || skip(text, " ") || skip(text, "'") ||
           skip(text, no_break_space) || skip(text, narrow_no_break_space);
}

std::optional<std::string> take_whole_part(std::string_view& text, char decimal_mark) {
    std::string digits{take_digits(text)};
    const bool may_be_grouped = !digits.empty() && digits.size() <= 3 && digits.front() != '0';
    while (may_be_grouped && skip_group_separator(text, decimal_mark)) {
        const std::string_view group = take_digits(text);
        if (group.size() != 3) return std::nullopt;
        digits += group;
    }
    return digits;
}

// Writes 0.digits times 10^point.
std::string place_point(std::string digits, std::ptrdiff_t point) {
    if (point > std::ssize(digits)) return digits + "e" + std::to_string(point - std::ssize(digits));
    if (point < 1) digits.insert(0, static_cast<std::size_t>(1 - point), '0');
    digits.insert(static_cast<std::size_t>(std::max<std::ptrdiff_t>(point, 1)), 1, '.');
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
    return digits;
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text, char decimal_mark) {
    constexpr std::string_view minus_sign = "\xE2\x88\x92";
    const bool negative = !skip(text, "+") && (skip(text, "-") || skip(text, minus_sign));

    auto digits = take_whole_part(text, decimal_mark);
    if (!digits) return std::nullopt;
    std::ptrdiff_t point = std::ssize(*digits);
    if (skip(text, {&decimal_mark, 1})) *digits += take_digits(text);
    if (digits->empty()) return std::nullopt;

    if (skip(text, "e") || skip(text, "E")) {
        skip(text, "+");
        const auto exponent = parse_number<std::int16_t>(text);
        if (!exponent) return std::nullopt;
        point += *exponent;
    } else if (!text.empty()) {
        return std::nullopt;
    }
    return std::string{negative ? "-" : ""}.append(place_point(*std::move(digits), point));
}

std::optional<char> implied_decimal_mark(std::string_view text) {
    if (std::ranges::all_of(text, is_digit)) return std::nullopt;
    const bool with_point = plain_number(text, '.').has_value();
    const bool with_comma = plain_number(text, ',').has_value();
    if (with_point == with_comma) return std::nullopt;
    return with_point ? '.' : ',';
}

}  // namespace vigil::record::detail
