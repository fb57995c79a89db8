// Names known at compile time: of steps, and of the user's types.
#pragma once

#include <cstddef>
#include <string_view>

namespace vigil::detail {

template <std::size_t Size>
struct label {
    char letters[Size]{};

    consteval label(const char (&literal)[Size]) {
        for (std::size_t i = 0; i < Size; ++i) letters[i] = literal[i];
    }

    constexpr std::string_view view() const { return {letters, Size - 1}; }
};

// A static_assert cannot format its message, but compilers quote its condition: this puts the step in the quote.
template <label Step, bool Valid>
inline constexpr bool in_step = Valid;

template <class T, bool Valid>
inline constexpr bool for_type = Valid;

template <class T>
constexpr auto type_name() {
    const std::string_view signature = __PRETTY_FUNCTION__;
    const std::size_t start = signature.find("T = ") + 4;
    return signature.substr(start, signature.size() - start - 1);
}

// Its `spelling` if it has one; otherwise its name without the namespaces and arguments, which compilers spell apart.
template <class T>
constexpr std::string_view plain_name_of() {
    if constexpr (requires { T::spelling; }) {
        return T::spelling;
    } else {
        const std::string_view whole = type_name<T>();
        const std::string_view name = whole.ends_with('>') ? whole.substr(0, whole.find('<')) : whole;
        return name.substr(name.rfind(':') + 1);
    }
}

}  // namespace vigil::detail
