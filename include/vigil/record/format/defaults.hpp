// The format that a member gets from its type, when its mapping names none.
#pragma once

#include <vigil/core/text.hpp>
#include <vigil/record/format/format.hpp>
#include <vigil/record/format/numbers.hpp>
#include <vigil/record/format/text.hpp>
#include <vigil/record/format/times.hpp>

#include <boost/describe/enumerators.hpp>
#include <boost/mp11/algorithm.hpp>

#include <array>
#include <concepts>
#include <string>
#include <type_traits>

namespace vigil::record {

// default_format() is found by argument-dependent lookup, so a type of yours can have an overload beside it.
template <class Value>
struct format_for {};

template <std::integral Integer>
integer<Integer> default_format(format_for<Integer>) {
    return {};
}

template <std::floating_point Float>
floating<Float> default_format(format_for<Float>) {
    return {};
}

inline named<bool> default_format(format_for<bool>) {
    return {{"true", true}, {"false", false}, {"1", true},  {"0", false}, {"yes", true},
            {"no", false},  {"y", true},      {"n", false}, {"t", true},  {"f", false}};
}

inline character default_format(format_for<char>) { return {}; }
inline any_text default_format(format_for<std::string>) { return {}; }
inline date_time default_format(format_for<timestamp>) { return {}; }

template <std::size_t Size>
char_array<Size> default_format(format_for<char[Size]>) {
    return {};
}

template <std::size_t Size>
char_array<Size> default_format(format_for<std::array<char, Size>>) {
    return {};
}

template <std::size_t Size>
char_array<Size> default_format(format_for<fixed_text<Size>>) {
    return {};
}

template <class Enum>
    requires boost::describe::has_describe_enumerators<Enum>::value
named<Enum> default_format(format_for<Enum>) {
    named<Enum> names;
    boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
        [&](auto enumerator) { names.add(enumerator.name, enumerator.value); });
    return names;
}

namespace detail {

template <class Value>
concept has_default_format = requires {
    { default_format(format_for<Value>{}) } -> value_format;
};

}  // namespace detail
}  // namespace vigil::record
