// Numbers as bytes, least significant first, at any alignment and on any processor.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace vigil::detail {

template <class Number>
    requires std::is_arithmetic_v<Number>
inline Number load_little(const char* bytes) {
    Number value;
    if constexpr (std::endian::native == std::endian::little) {
        std::memcpy(&value, bytes, sizeof value);
    } else {
        std::reverse_copy(bytes, bytes + sizeof value, reinterpret_cast<char*>(&value));
    }
    return value;
}

template <class Number>
    requires std::is_arithmetic_v<Number>
inline void store_little(char* bytes, Number value) {
    std::memcpy(bytes, &value, sizeof value);
    if constexpr (std::endian::native != std::endian::little) std::reverse(bytes, bytes + sizeof value);
}

}  // namespace vigil::detail
