// A format turns the text of one value into the value. It knows nothing of the kind of file that the text came from.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace vigil::record {

template <class Format>
using value_of = typename decltype(std::declval<const Format&>().parse(std::string_view{}))::value_type;

// expected() is given the text that parse() refused, and completes the sentence "expected ...".
template <class Format>
concept value_format = requires(const Format& format, std::string_view text) {
    { format.parse(text) } -> std::same_as<std::optional<value_of<Format>>>;
    { format.expected(text) } -> std::convertible_to<std::string>;
};

// A numeric format reads only plain numbers such as -1234.5. The reader rewrites "-1.234,50" and the like for it.
template <class Format>
concept numeric_format = value_format<Format> && Format::numeric;

// Reads an empty value as std::nullopt.
template <value_format Format>
struct or_empty {
    static constexpr bool numeric = numeric_format<Format>;
    using value = std::optional<value_of<Format>>;

    Format inner{};

    [[nodiscard]] std::optional<value> parse(std::string_view text) const {
        if (text.empty()) return std::optional<value>{std::in_place};
        if (auto parsed = inner.parse(text)) return std::optional<value>{std::in_place, std::move(parsed)};
        return std::nullopt;
    }
    [[nodiscard]] std::string expected(std::string_view found) const { return inner.expected(found); }
};

}  // namespace vigil::record
