// field<...>: one property, read from any of several event types.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <type_traits>
#include <vigil/core/label.hpp>
#include <vigil/core/text.hpp>
#include <vigil/core/types.hpp>

namespace vigil {
namespace detail {

// Gives every spelling of text a type that compares as text.
template <class T>
VIGIL_INLINE decltype(auto) normalised(T&& value) {
    using plain = std::remove_cvref_t<T>;
    if constexpr (std::is_same_v<plain, fixed_text<text_size<plain>>>) {
        return plain(value);
    } else if constexpr (text_size<plain> != 0) {
        return fixed_text<text_size<plain>>::from_bytes(reinterpret_cast<const char*>(&value));
    } else if constexpr (std::is_same_v<plain, const char*> || std::is_same_v<plain, char*>) {
        return value == nullptr ? std::string_view{} : std::string_view{value};
    } else if constexpr (std::is_array_v<plain>) {
        return std::to_array(value);
    } else if constexpr (std::is_lvalue_reference_v<T> && !std::is_trivially_copyable_v<plain>) {
        return static_cast<const plain&>(value);
    } else {
        return plain(std::forward<T>(value));
    }
}

// A C array as the std::array with the same bytes, which can be passed by value.
template <class T>
struct by_value : std::type_identity<T> {};
template <class T, std::size_t Size>
struct by_value<T[Size]> : std::type_identity<std::array<typename by_value<T>::type, Size>> {};

template <class T>
using by_value_t = typename by_value<std::remove_cv_t<T>>::type;

// A member of a packed struct may be misaligned, so it is copied out as bytes and never bound to a reference.
template <class Member, class Owner>
VIGIL_INLINE decltype(auto) read_member(const std::type_identity_t<Owner>& event, Member Owner::* member) {
    using plain = std::remove_cv_t<Member>;
    if constexpr (std::is_trivially_copyable_v<plain> && alignof(plain) > alignof(Owner)) {
        std::array<char, sizeof(plain)> bytes;  // filled on the next line
        std::memcpy(bytes.data(), reinterpret_cast<const char*>(&(event.*member)), sizeof(plain));
        return std::bit_cast<by_value_t<plain>>(bytes);
    } else {
        return normalised(event.*member);
    }
}

template <auto Accessor, class Event>
concept reads = std::is_invocable_v<decltype(Accessor), const Event&>;

template <class Event, auto Accessor, auto... Others>
VIGIL_INLINE decltype(auto) read_with_first_of(const Event& event) {
    if constexpr (!reads<Accessor, Event>) {
        return read_with_first_of<Event, Others...>(event);
    } else if constexpr (std::is_member_object_pointer_v<decltype(Accessor)>) {
        return read_member(event, Accessor);
    } else {
        constexpr auto accessor = Accessor;  // clang 19 cannot link a reference to a lambda that is a template argument
        return normalised(std::invoke(accessor, event));
    }
}

template <class T>
inline constexpr bool is_accessor =
    std::is_member_pointer_v<T> || std::is_class_v<T> || std::is_function_v<std::remove_pointer_t<T>>;

template <auto... Accessors>
struct field_t {
    static_assert((is_accessor<decltype(Accessors)> && ...),
                  "field<...> lists ways to read an event: pass members such as &Order::id, or lambdas.");

    template <class Event>
    static constexpr bool covers = (reads<Accessors, Event> || ...);

    // Whether it reads nothing but the event's own bytes and what they own.
    static constexpr bool reads_members = (std::is_member_object_pointer_v<decltype(Accessors)> && ...);

    // By value, except that a member which owns memory comes by reference.
    template <class Event>
    VIGIL_INLINE decltype(auto) operator()(const Event& event) const {
        static_assert(for_type<Event, covers<Event>>,
                      "this field cannot be read from this event type: add that type's member to field<...>.");
        if constexpr (covers<Event>) {
            return read_with_first_of<Event, Accessors...>(event);
        } else {
            return 0;
        }
    }
};

template <class T>
inline constexpr bool is_field = false;
template <auto... Accessors>
inline constexpr bool is_field<field_t<Accessors...>> = true;

template <class T>
concept any_field = is_field<T>;

template <class Field, class Event>
using field_value = std::remove_cvref_t<decltype(Field{}(std::declval<const Event&>()))>;

}  // namespace detail

// Each accessor is a member pointer, a member function or a captureless lambda. The first that fits an event is used.
template <auto... Accessors>
inline constexpr detail::field_t<Accessors...> field{};

}  // namespace vigil
