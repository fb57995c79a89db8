// Text that is one number and nothing else.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace vigil::detail {

template <class Number>
inline std::optional<Number> parse_number(std::string_view text, auto... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace vigil::detail
