// Integers, floating point, and decimals read exactly.
#pragma once

#include <vigil/core/parse_number.hpp>
#include <vigil/record/format/digits.hpp>

#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace vigil::record {
namespace detail {

using vigil::detail::parse_number;

enum class excess_decimals { must_be_zero, dropped };

// The decimal number times 10^Decimals, without a detour through floating point.
template <std::size_t Decimals, excess_decimals Excess>
inline std::optional<std::int64_t> parse_scaled(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative ? 1 : 0);

    std::uint64_t whole = 0;
    const char* const end = text.data() + text.size();
    const auto [point, error] = std::from_chars(text.data(), end, whole);
    constexpr std::uint64_t scale = powers_of_ten.at(Decimals);
    if (error != std::errc{} || whole > std::numeric_limits<std::int64_t>::max() / scale) return std::nullopt;

    std::uint64_t scaled = whole * scale;
    if (point != end) {
        if (*point != '.') return std::nullopt;
        std::string_view decimals{point + 1, end};
        if (decimals.size() > Decimals) {
            const char* const allowed = Excess == excess_decimals::dropped ? "0123456789" : "0";
            if (decimals.find_first_not_of(allowed, Decimals) != std::string_view::npos) return std::nullopt;
            decimals = decimals.substr(0, Decimals);
        }
        const auto fraction = decimals.empty() ? 0 : parse_number<std::uint64_t>(decimals);
        if (!fraction) return std::nullopt;
        scaled += *fraction * powers_of_ten[Decimals - decimals.size()];
    }
    if (!std::in_range<std::int64_t>(scaled)) return std::nullopt;
    return negative ? -static_cast<std::int64_t>(scaled) : static_cast<std::int64_t>(scaled);
}

// Calls read(first digit, size), and negates the value if there was a sign.
template <class Number>
VIGIL_INLINE bool parse_signed(padded_view field, Number& value, auto read) {
    const char* const text = field.text.data();
    const std::size_t sign =
        std::is_signed_v<Number> && *text == '-' ? 1 : 0;  // of an empty field too, which then fails
    if (!read(text + sign, field.text.size() - sign)) return false;
    if constexpr (std::floating_point<Number>) {
        if (sign != 0) value = -value;
    } else {
        value = static_cast<Number>((value ^ -static_cast<Number>(sign)) +
                                    static_cast<Number>(sign));  // signs are not predictable
    }
    return true;
}

template <std::size_t Decimals, std::integral Integer>
VIGIL_INLINE bool parse_scaled_quickly(padded_view field, Integer& value) {
    return parse_signed(field, value, [&](const char* at, std::size_t size) VIGIL_INLINED {
        short_number<true> number;
        if (!number.read(at, size)) return false;
        if (number.decimals > Decimals) {
            const std::uint64_t excess = powers_of_ten[number.decimals - Decimals];
            if (number.digits % excess != 0) return false;
            number.digits /= excess;
            number.decimals = Decimals;
        }
        std::int64_t scaled = 0;
        if (__builtin_mul_overflow(number.digits, powers_of_ten[Decimals - number.decimals], &scaled)) return false;
        value = static_cast<Integer>(scaled);
        return std::in_range<Integer>(scaled);
    });
}

std::string describe_integer(int base, std::int64_t least, std::uint64_t greatest);
std::string describe_fixed_point(std::size_t decimals, bool is_signed, std::uint64_t greatest);

}  // namespace detail

template <std::integral Integer, int Base = 10>
struct integer {
    static constexpr bool numeric = Base == 10;

    [[nodiscard]] std::optional<Integer> parse(std::string_view text) const {
        return detail::parse_number<Integer>(text, Base);
    }
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, Integer& value) const
        requires(Base == 10)
    {
        return detail::parse_signed(field, value, [&](const char* at, std::size_t size) VIGIL_INLINED {
            detail::short_number<false> number;
            if (!number.read(at, size)) return false;
            value = static_cast<Integer>(number.digits);
            return number.digits <= static_cast<std::uint64_t>(std::numeric_limits<Integer>::max());
        });
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        using limits = std::numeric_limits<Integer>;
        return detail::describe_integer(Base, limits::min(), limits::max());
    }
};

// "nan" and "inf" are refused: in a recording they mark a gap, and a NaN would make every condition false.
template <std::floating_point Float>
struct floating {
    static constexpr bool numeric = true;

    [[nodiscard]] std::optional<Float> parse(std::string_view text) const {
        const auto value = detail::parse_number<Float>(text);
        return value && std::isfinite(*value) ? value : std::nullopt;
    }
    // Where both operands are exact, one division rounds as from_chars does.
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, Float& value) const
        requires std::same_as<Float, double>
    {
        return detail::parse_signed(field, value, [&](const char* at, std::size_t size) VIGIL_INLINED {
            detail::short_number<true> number;
            if (!number.read(at, size) || number.digits >> std::numeric_limits<double>::digits != 0) return false;
            const auto exactly = [](std::uint64_t whole) {
                return static_cast<double>(static_cast<std::int64_t>(whole));
            };
            value = exactly(number.digits) / exactly(detail::powers_of_ten[number.decimals]);
            return true;
        });
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const { return "a finite number"; }
};

// fixed_point<4> reads "585.33" as 5853300. A value that would need rounding is refused.
template <std::size_t Decimals, std::integral Integer = std::int64_t>
    requires(Decimals < detail::powers_of_ten.size())
struct fixed_point {
    static constexpr bool numeric = true;

    [[nodiscard]] std::optional<Integer> parse(std::string_view text) const {
        const auto scaled = detail::parse_scaled<Decimals, detail::excess_decimals::must_be_zero>(text);
        if (!scaled || !std::in_range<Integer>(*scaled)) return std::nullopt;
        return static_cast<Integer>(*scaled);
    }
    VIGIL_INLINE bool parse_quickly(detail::padded_view field, Integer& value) const {
        return detail::parse_scaled_quickly<Decimals>(field, value);
    }
    [[nodiscard]] std::string expected(std::string_view /*found*/) const {
        return detail::describe_fixed_point(Decimals, std::signed_integral<Integer>,
                                            std::numeric_limits<Integer>::max());
    }
};

}  // namespace vigil::record
