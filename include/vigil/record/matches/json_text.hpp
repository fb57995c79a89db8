// Values as JSON.
#pragma once

#include <vigil/core/error.hpp>
#include <vigil/record/values.hpp>

#include <fmt/format.h>

#include <cmath>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace vigil::record::detail {

// Writes the commas itself.
class json_text {
public:
    void open(char bracket);
    void close(char bracket);
    void key(std::string_view name);
    void null();
    void literal(std::string_view number_or_boolean);
    void string(std::string_view text);
    void time(timestamp instant);

    void clear() { json_.clear(); }
    [[nodiscard]] const std::string& json() const { return json_; }

private:
    void separate();

    std::string json_;
};

// `Out` is a json_text, or anything with its functions.
template <class Out, class T>
void write_value(Out& out, const T& value) {
    const auto write = [&](const auto& part) { write_value(out, part); };
    if constexpr (vigil::detail::fixed_chars<T>) {
        out.string(vigil::detail::text_in(value));
    } else if constexpr (std::floating_point<T>) {
        std::isfinite(value) ? out.literal(fmt::to_string(value)) : out.null();
    } else if constexpr (std::integral<T>) {
        out.literal(fmt::format("{}", value));
    } else if constexpr (std::convertible_to<T, std::string_view>) {
        out.string(value);
    } else if constexpr (is_system_time<T>) {
        out.time(vigil::detail::to_timestamp(value));
    } else if constexpr (is_duration<T>) {
        write(vigil::detail::to_nanoseconds(value).count());
    } else if constexpr (std::is_enum_v<T>) {
        std::optional<std::string_view> name;
        vigil::detail::for_each_enumerator<T>([&](std::string_view candidate, T enumerator) {
            if (!name && enumerator == value) name = candidate;
        });
        name ? write(*name) : write(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (is_optional<T>) {
        value ? write(*value) : out.null();
    } else if constexpr (reflected<T>) {
        out.open('{');
        vigil::detail::for_each_address(value, [&](std::string_view name, const auto* member) {
            out.key(name);
            write(vigil::detail::value_at(member));
        });
        out.close('}');
    } else if constexpr (std::is_empty_v<T>) {  // such as the key of a global rule
        out.null();
    } else if constexpr (std::ranges::range<T>) {
        out.open('[');
        for (const auto& element : value) write(element);
        out.close(']');
    } else if constexpr (requires { sizeof(std::tuple_size<T>); }) {
        out.open('[');
        std::apply([&](const auto&... part) { (write(part), ...); }, value);
        out.close(']');
    } else if constexpr (vigil::detail::wrapper<T>) {
        write(vigil::detail::value_at(&vigil::detail::unwrapped(value)));
    } else {
        static_assert(vigil::detail::for_type<T, fmt::is_formattable<T>::value>,
                      "This type cannot be written: describe it with BOOST_DESCRIBE_STRUCT or BOOST_HANA_ADAPT_STRUCT, "
                      "or give it a fmt::formatter.");
        out.string(fmt::format("{}", value));
    }
}

}  // namespace vigil::record::detail
