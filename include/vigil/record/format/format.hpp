// A format turns the text of one value into the value. It knows nothing of the kind of file that the text came from.
#pragma once

#include <vigil/record/format/digits.hpp>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace vigil::record {
namespace detail {

template <class Format>
using value_of = typename decltype(std::declval<const Format&>().parse(std::string_view{}))::value_type;

}  // namespace detail

// expected() is given the text that parse() refused, and completes the sentence "expected ...".
template <class Format>
concept value_format = requires(const Format& format, std::string_view text) {
    { format.parse(text) } -> std::same_as<std::optional<detail::value_of<Format>>>;
    { format.expected(text) } -> std::convertible_to<std::string>;
};

namespace detail {

// A numeric format reads only plain numbers such as -1234.5. The reader rewrites "-1.234,50" and the like for it.
template <class Format>
concept numeric_format = value_format<Format> && Format::numeric;

// A format may have a quick way to read its usual values, which is free to decline any text. It fills a reference,
// because g++ builds a std::optional in memory and then stalls on reading it back.
template <class Format>
concept has_quick_path = requires(const Format& format, value_of<Format>& value) { format.parse_quickly({}, value); };

// Reads an empty or missing value as std::nullopt.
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
    VIGIL_INLINE bool parse_quickly(padded_view field, value& parsed) const
        requires has_quick_path<Format>
    {
        return field.text.empty() || inner.parse_quickly(field, parsed.emplace());
    }
    [[nodiscard]] std::string expected(std::string_view found) const { return inner.expected(found); }
};

template <class Format>
inline constexpr bool accepts_absence = false;
template <class Format>
inline constexpr bool accepts_absence<or_empty<Format>> = true;

}  // namespace detail
}  // namespace vigil::record
