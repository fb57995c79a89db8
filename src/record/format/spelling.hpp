// Numbers as people and spreadsheets write them: +12, 18.0, .5, 1,234.5, 1.234,5, 1 234, 5.8533e2.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vigil::record::detail {

// The text in the form -1234.5, if it is a number with this decimal mark.
// An exponent stays if removing it would invent digits: 1.43044E+12 is what a spreadsheet leaves of a longer number.
[[nodiscard]] std::optional<std::string> plain_number(std::string_view text, char decimal_mark);

// The decimal mark, if the text is a number with one and not with the other.
[[nodiscard]] std::optional<char> implied_decimal_mark(std::string_view text);

}  // namespace vigil::record::detail
