// The 64-bit code by which a value is found in a hash table. A small value is its own code.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vigil/core/scatter.hpp>
#include <vigil/core/text.hpp>

namespace vigil::detail {

template <class T>
concept has_std_hash = requires(const T& value) { std::hash<T>{}(value); };

// A struct that wraps a string_view has no padding either, but its bytes are an address.
template <class T>
concept plain_bytes = std::has_unique_object_representations_v<T> &&
                      !(std::is_aggregate_v<T> && requires(std::string_view text) { T{text}; });

template <class T>
inline constexpr bool is_std_tuple = false;
template <class... Ts>
inline constexpr bool is_std_tuple<std::tuple<Ts...>> = true;

template <class T>
concept codable =
    std::is_scalar_v<T> || textual<T> || (has_std_hash<T> && std::equality_comparable<T>) || plain_bytes<T>;

// Whether equal codes prove equal values.
template <class T>
inline constexpr bool exact_code = sizeof(T) <= 8 && (std::is_scalar_v<T> || (plain_bytes<T> && !has_std_hash<T>));
template <class... Ts>
inline constexpr bool exact_code<std::tuple<Ts...>> = (exact_code<Ts> && ...) && (0 + ... + sizeof(Ts)) <= 8;

constexpr std::uint64_t combine_codes(std::uint64_t first, std::uint64_t second) { return scramble(first) + second; }

template <class T>
VIGIL_INLINE std::uint64_t code_of(const T& value) {
    if constexpr (is_std_tuple<T>) {
        std::uint64_t code = 0;
        const auto add = [&]<class Part>(const Part& piece) VIGIL_INLINED {
            code = exact_code<T> ? std::rotl(code, 8 * sizeof(Part)) ^ code_of(piece)
                                 : combine_codes(code, code_of(piece));
        };
        std::apply([&](const auto&... parts) VIGIL_INLINED { (add(parts), ...); }, value);
        return code;
    } else if constexpr (exact_code<T>) {
        T canonical = value;
        if constexpr (std::is_floating_point_v<T>) {
            canonical = value != value ? std::numeric_limits<T>::quiet_NaN() : value + T{0};  // one NaN, one zero
        }
        std::uint64_t code = 0;
        std::memcpy(&code, &canonical, sizeof(T));
        return std::endian::native == std::endian::little ? code : code >> (64 - 8 * sizeof(T));
    } else if constexpr (has_std_hash<T>) {
        return std::hash<T>{}(value);
    } else {
        return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&value), sizeof(T)});
    }
}

// Equality as the codes see it: a NaN is itself, and a struct without == is its bytes.
template <class T>
VIGIL_INLINE bool same_value(const T& a, const T& b) {
    if constexpr (std::is_floating_point_v<T>) {
        return a == b || (a != a && b != b);
    } else if constexpr (exact_code<T>) {
        return code_of(a) == code_of(b);
    } else if constexpr (is_std_tuple<T>) {
        return [&]<std::size_t... Is>(std::index_sequence<Is...>) VIGIL_INLINED {
            return (same_value(std::get<Is>(a), std::get<Is>(b)) && ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (std::equality_comparable<T>) {
        return a == b;
    } else {
        return std::memcmp(&a, &b, sizeof(T)) == 0;
    }
}

}  // namespace vigil::detail
