// Which events and keys may outstay their use, so that the next one is copied into the memory that they own.
//
// Nobody can tell when a string is destroyed. The same is not true of a shared_ptr, or of a type that we cannot see
// into.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>
#include <vigil/core/member_probe.hpp>

namespace vigil::detail {

template <class T>
inline constexpr bool is_mere_memory = std::is_trivially_copyable_v<T> || std::is_same_v<T, std::string>;
template <class T>
inline constexpr bool is_mere_memory<std::vector<T>> = is_mere_memory<T>;
template <class... Ts>
inline constexpr bool is_mere_memory<std::tuple<Ts...>> = (is_mere_memory<Ts> && ...);

struct mere_memory {
    template <class T>
    static constexpr bool passes = is_mere_memory<T>;
};

// Whether these initialise all of an aggregate, or some more of them would.
template <class T, std::size_t... Is>
constexpr bool has_only_memory_members() {
    constexpr std::size_t most_members = 64;
    if constexpr (!requires { T{member_probe<mere_memory, Is>{}...}; } || sizeof...(Is) > most_members) {
        return false;
    } else if constexpr (requires { T{member_probe<mere_memory, Is>{}..., {}}; }) {
        return has_only_memory_members<T, Is..., 0>();
    } else {
        return true;
    }
}

template <class T>
concept reusable = !std::is_trivially_destructible_v<T> && std::copyable<T> &&
                   (is_mere_memory<T> || (std::is_aggregate_v<T> && has_only_memory_members<T, 0>()));

}  // namespace vigil::detail
