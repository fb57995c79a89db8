// Any value as text for a person: an event, a key, or one of their members.
#pragma once

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <boost/describe/enum_to_string.hpp>
#include <iterator>
#include <string>
#include <vigil/core/code.hpp>
#include <vigil/core/error.hpp>
#include <vigil/core/reflect.hpp>

namespace vigil::detail {

template <class T>
void print_value(std::string& out, const T& value);

void print_list(std::string& out, char open, char close, const auto& for_each_item) {
    out += open;
    const char* separator = "";
    for_each_item([&](std::string_view name, const auto& item) {
        out += std::exchange(separator, ", ");
        if (!name.empty()) (out += name) += '=';
        print_value(out, item);
    });
    out += close;
}

// fmt's own formatter comes first where the user could have written one. What nothing can print shows its type.
template <class T>
void print_value(std::string& out, const T& value) {
    if constexpr (is_system_time<T>) {
        out += iso_time(to_timestamp(value));
    } else if constexpr (textual<T>) {
        out += std::string_view(normalised(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) >= sizeof(int) && requires { fmt::format_int{value}; }) {
        const fmt::format_int digits{value};
        out.append(digits.data(), digits.size());
    } else if constexpr (is_std_tuple<T>) {
        print_list(out, '(', ')',
                   [&](const auto& item) { std::apply([&](const auto&... parts) { (item("", parts), ...); }, value); });
    } else if constexpr (std::is_default_constructible_v<fmt::formatter<T>> && !std::is_pointer_v<T>) {
        out += fmt::format("{}", value);  // format_to would compile all of fmt's formatters into each file
    } else if constexpr (std::is_enum_v<T>) {
        const char* name = nullptr;
        if constexpr (boost::describe::has_describe_enumerators<T>::value)
            name = boost::describe::enum_to_string(value, nullptr);
        name != nullptr ? static_cast<void>(out += name)
                        : print_value(out, static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (reflected<T>) {
        print_list(out, '{', '}', [&](const auto& item) { for_each_member(value, item); });
    } else if constexpr (requires { value.has_value(), *value; }) {
        value.has_value() ? print_value(out, *value) : static_cast<void>(out += "none");
    } else if constexpr (requires { std::begin(value), std::end(value); }) {
        print_list(out, '[', ']', [&](const auto& item) {
            for (const auto& each : value) item("", each);
        });
    } else {
        (out += type_name<T>()) += "{...}";
    }
}

template <class T>
std::string printed(const T& value) {
    std::string out;
    print_value(out, value);
    return out;
}

}  // namespace vigil::detail
