// The shape of a type, as a journal states it. docs/journal.md defines the format.
#pragma once

#include <vigil/record/values.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace vigil::record::detail {

// These letters are in the files, so they never change.
enum class value_kind : char {
    boolean = 'b',
    signed_integer = 'i',
    unsigned_integer = 'u',
    floating = 'f',
    time = 't',
    duration = 'd',
    chars = 'c',
    text = 's',
    enumeration = 'e',  // its parts are its integer, and then its enumerators
    enumerator = 'n',
    optional = 'o',
    list = 'l',
    record = 'r',
};

struct shape {
    value_kind kind{};
    std::int64_t number = 0;  // the bytes of a value of fixed size, or the value of an enumerator
    std::vector<shape> parts{};
    std::string name{};  // of an event type, a member or an enumerator

    bool operator==(const shape&) const = default;
};

template <class T>
concept portable_float = std::floating_point<T> && std::numeric_limits<T>::is_iec559 && sizeof(T) <= 8;

using vigil::detail::hides_members;

template <class T>
shape shape_of() {
    constexpr auto size = static_cast<std::int64_t>(sizeof(T));
    if constexpr (std::same_as<T, bool>) {
        return {value_kind::boolean, 1};
    } else if constexpr (vigil::detail::fixed_chars<T>) {
        return {value_kind::chars, size};
    } else if constexpr (std::integral<T> && size <= 8) {
        return {std::is_signed_v<T> ? value_kind::signed_integer : value_kind::unsigned_integer, size};
    } else if constexpr (portable_float<T>) {
        return {value_kind::floating, size};
    } else if constexpr (is_system_time<T> || is_duration<T>) {
        return {is_duration<T> ? value_kind::duration : value_kind::time, 8};
    } else if constexpr (std::same_as<T, std::string>) {
        return {value_kind::text};
    } else if constexpr (std::is_enum_v<T>) {
        shape result{value_kind::enumeration, 0, {shape_of<vigil::detail::integer_of<T>>()}};
        vigil::detail::for_each_enumerator<T>([&](std::string_view name, T value) {
            const auto number = static_cast<std::int64_t>(+static_cast<vigil::detail::integer_of<T>>(value));
            result.parts.push_back({value_kind::enumerator, number, {}, std::string{name}});
        });
        return result;
    } else if constexpr (is_optional<T> || vigil::detail::is_list<T>) {
        return {vigil::detail::is_list<T> ? value_kind::list : value_kind::optional,
                0,
                {shape_of<typename T::value_type>()}};
    } else if constexpr ((reflected<T> && !hides_members<T>) || vigil::detail::wrapper<T>) {
        shape result{value_kind::record};
        const T sample{};
        vigil::detail::for_each_address(sample, [&]<class Member>(const char* name, const Member* /*address*/) {
            result.parts.emplace_back(shape_of<vigil::detail::by_value_t<Member>>()).name = name;
        });
        return vigil::detail::wrapper<T> ? std::move(result.parts.front()) : std::move(result);
    } else {
        static_assert(vigil::detail::for_type<T, false>,
                      "A journal cannot hold this type: use numbers, text, times, enums, optionals, vectors, arrays "
                      "and structs of public members described with BOOST_DESCRIBE_STRUCT or BOOST_HANA_ADAPT_STRUCT.");
        return {};
    }
}

template <class... Events>
std::vector<shape> schema_of() {
    static_assert((reflected<Events> && ...),
                  "A journal needs the names of an event's members: use BOOST_DESCRIBE_STRUCT or "
                  "BOOST_HANA_ADAPT_STRUCT.");
    std::vector<shape> schema;
    ((schema.emplace_back(shape_of<Events>()).name = name_of<Events>()), ...);
    return schema;
}

// Throws std::invalid_argument for a schema that decode_schema() would refuse.
[[nodiscard]] std::string encode_schema(std::span<const shape> schema);

// Throws bad_entry.
[[nodiscard]] std::vector<shape> decode_schema(std::string_view bytes);

}  // namespace vigil::record::detail
