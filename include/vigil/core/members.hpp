// The kinds of value that an event's members may hold, and safe ways to reach them.
#pragma once

#include <array>
#include <boost/describe/enumerators.hpp>
#include <boost/mp11/algorithm.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>
#include <vigil/core/member_probe.hpp>
#include <vigil/core/reflect.hpp>
#include <vigil/core/text.hpp>

namespace vigil::detail {

template <class T>
concept fixed_chars = std::same_as<T, char> || text_size<T> != 0;

template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<std::vector<T>> = true;
template <class T, std::size_t Size>
inline constexpr bool is_list<std::array<T, Size>> = !fixed_chars<std::array<T, Size>>;

// A strong type, such as struct Price { std::int64_t ticks; }. It stands for its one member.
template <class T>
concept wrapper = std::is_class_v<T> && std::is_aggregate_v<T> && !reflected<T> && !fixed_chars<T> && !is_list<T> &&
                  requires { T{{}}; } && !requires { T{{}, {}}; } && !requires { T{{}, member_probe<>{}}; };

// Only public members are reflected, so these would be lost in silence.
template <class T>
concept hides_members = !boost::mp11::mp_empty<boost::describe::describe_members<
    T, boost::describe::mod_private | boost::describe::mod_protected | boost::describe::mod_inherited>>::value;

template <class Wrapper>
auto& unwrapped(Wrapper& outer) {
    auto& [inner] = outer;
    return inner;
}

// A member of a packed struct may be misaligned, so whatever can be copied as bytes is reached through a copy.
template <class Member>
VIGIL_INLINE decltype(auto) value_at(const Member* member) {
    if constexpr (std::is_trivially_copyable_v<Member>) {
        by_value_t<Member> copy{};
        std::memcpy(static_cast<void*>(&copy), static_cast<const void*>(member), sizeof copy);
        return copy;
    } else {
        return *member;
    }
}

template <class Member>
VIGIL_INLINE void modify_at(Member* member, auto modify) {
    if constexpr (std::is_trivially_copyable_v<Member>) {
        auto copy = value_at(member);
        modify(copy);
        std::memcpy(static_cast<void*>(member), static_cast<const void*>(&copy), sizeof copy);
    } else {
        modify(*member);
    }
}

// Calls visit(name, address) for each member. A wrapper has one, with no name.
template <class Object>
VIGIL_INLINE void for_each_address(Object& object, auto visit) {
    if constexpr (wrapper<std::remove_const_t<Object>>) {
        visit("", &unwrapped(object));
    } else {
        const auto visit_one = [&]<auto Pointer>(named_member<Pointer> member) {
            visit(member.name, &(object.*Pointer));
        };
        std::apply([&](auto... member) { (visit_one(member), ...); }, members_of<std::remove_const_t<Object>>());
    }
}

// Whether char has a sign depends on the processor, so an enum on it counts as unsigned.
template <class Enum, class Underlying = std::underlying_type_t<Enum>>
using integer_of =
    std::conditional_t<std::same_as<Underlying, char> || std::same_as<Underlying, bool>, std::uint8_t, Underlying>;

// Calls visit(name, value) for each enumerator, if the enum is described.
template <class Enum>
void for_each_enumerator([[maybe_unused]] auto visit) {
    if constexpr (boost::describe::has_describe_enumerators<Enum>::value) {
        boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
            [&](auto enumerator) { visit(std::string_view{enumerator.name}, enumerator.value); });
    }
}

// Up to the first NUL.
template <fixed_chars Chars>
std::string_view text_in(const Chars& chars) {
    const std::string_view all{reinterpret_cast<const char*>(&chars), sizeof chars};
    return all.substr(0, all.find('\0'));
}

}  // namespace vigil::detail
