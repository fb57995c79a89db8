// Reads a value that an older or newer program wrote: members are matched by name, and nothing is rounded or cut.
#pragma once

#include <vigil/record/error.hpp>
#include <vigil/record/journal/codec.hpp>
#include <vigil/record/journal/schema.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace vigil::record::detail {

// Any integer of up to 64 bits.
struct stored_integer {
    std::uint64_t bits;
    bool negative;
};

// Each throws bad_entry if the stored shape is of another kind.
[[nodiscard]] stored_integer read_integer(byte_reader& in, const shape& stored);
[[nodiscard]] double read_floating(byte_reader& in, const shape& stored);
[[nodiscard]] std::string_view read_text(byte_reader& in, const shape& stored);
void require_kind(const shape& stored, value_kind kind);

void require_fit(bool fits);
void skip_value(byte_reader& in, const shape& stored);

// Null if the file has no name for the value.
[[nodiscard]] const std::string* enumerator_name(const shape& stored, stored_integer value);

template <std::integral Integer>
Integer narrowed(stored_integer value) {
    using limits = std::numeric_limits<Integer>;
    require_fit(value.negative ? static_cast<std::int64_t>(value.bits) >= static_cast<std::int64_t>(limits::min())
                               : value.bits <= static_cast<std::uint64_t>(limits::max()));
    return static_cast<Integer>(value.bits);
}

// By name where both sides have names, so that enumerators may be added and reordered.
template <class Enum>
Enum convert_enum(byte_reader& in, const shape& stored) {
    const stored_integer number = read_integer(in, stored);
    const std::string* name = enumerator_name(stored, number);
    if (name == nullptr || !boost::describe::has_describe_enumerators<Enum>::value) {
        return static_cast<Enum>(narrowed<vigil::detail::integer_of<Enum>>(number));
    }
    std::optional<Enum> found;
    vigil::detail::for_each_enumerator<Enum>([&](std::string_view candidate, Enum value) {
        if (candidate == *name) found = value;
    });
    if (!found) throw bad_entry{"expected the enum to have an enumerator " + excerpt(*name)};
    return *found;
}

template <class T>
void convert(byte_reader& in, const shape& stored, T& value);

template <reflected Record>
void convert_record(byte_reader& in, const shape& stored, Record& record) {
    require_kind(stored, value_kind::record);
    for (const shape& part : stored.parts) try {
            bool wanted = false;
            vigil::detail::for_each_address(record, [&](std::string_view name, auto* member) {
                if (name != part.name) return;
                wanted = true;
                vigil::detail::modify_at(member, [&](auto& value) { convert(in, part, value); });
            });
            if (!wanted) skip_value(in, part);
        } catch (const bad_entry& problem) {
            throw bad_entry{"member " + excerpt(part.name) + ": " + problem.what()};
        }
}

template <class T>
void convert(byte_reader& in, const shape& stored, T& value) {
    if constexpr (vigil::detail::fixed_chars<T>) {
        const std::string_view text = read_text(in, stored);
        const auto padded = char_array<sizeof(T)>{}.parse(text);
        require_fit(padded.has_value());
        byte_reader bytes{{padded->data(), sizeof(T)}};
        decode(bytes, value);
    } else if constexpr (std::integral<T>) {
        value = narrowed<T>(read_integer(in, stored));
    } else if constexpr (std::floating_point<T>) {
        require_fit(stored.number <= static_cast<std::int64_t>(sizeof(T)));
        value = static_cast<T>(read_floating(in, stored));
    } else if constexpr (is_system_time<T> || is_duration<T>) {
        require_kind(stored, is_duration<T> ? value_kind::duration : value_kind::time);
        decode(in, value);
    } else if constexpr (std::same_as<T, std::string>) {
        value = read_text(in, stored);
    } else if constexpr (std::is_enum_v<T>) {
        value = convert_enum<T>(in, stored);
    } else if constexpr (is_optional<T> || vigil::detail::is_list<T>) {
        if constexpr (is_optional<T>) {
            if (stored.kind != value_kind::optional) return convert(in, stored, value.emplace());
        } else {
            require_kind(stored, value_kind::list);
        }
        decode_elements(in, value, [&](auto& element) { convert(in, stored.parts.front(), element); });
    } else if constexpr (vigil::detail::wrapper<T>) {
        vigil::detail::modify_at(&vigil::detail::unwrapped(value), [&](auto& inner) { convert(in, stored, inner); });
    } else if constexpr (reflected<T>) {
        convert_record(in, stored, value);
    }
}

}  // namespace vigil::record::detail
