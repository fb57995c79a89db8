// The structs that an archive takes apart with no library: those that name their members, and those that have one.
//
// Every program compiles this for the aggregates that only its callbacks read, so no type may be an error here.
#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <vigil/core/members.hpp>

namespace vigil::detail {

template <class T>
struct base_or_union_of {
    template <class Part>
    static constexpr bool passes = std::is_base_of_v<Part, T> || std::is_union_v<Part>;
};

template <class T>
concept plain_wrapper =
    wrapper<T> && std::is_move_assignable_v<T> && !requires { T{member_probe<base_or_union_of<T>>{}}; };

// A Hana struct may have functions in place of members.
template <class Accessor>
concept member_accessor = requires(Accessor each) { hana_member("", hana::second(each)); };

struct are_member_accessors {
    template <class... Accessors>
    std::bool_constant<(member_accessor<Accessors> && ...)> operator()(Accessors... /*each*/) const {
        return {};
    }
};

template <class T>
concept described_struct = reflected<T> && !hides_members<T> &&
                           (boost::describe::has_describe_members<T>::value ||
                            decltype(hana::unpack(hana::accessors<T>(), are_member_accessors{}))::value);

// A member of a packed struct may be misaligned, and one that is being restored may not have been set.
template <class Owner, class Member>
void persist_member(auto& archive, Member* member) {
    if constexpr (std::is_trivially_copyable_v<Member> && std::is_same_v<Member, std::remove_cv_t<Member>> &&
                  (std::is_scalar_v<Member> || alignof(Member) > alignof(Owner))) {
        alignas(Member) std::byte aligned[sizeof(Member)];
        std::memcpy(aligned, static_cast<const void*>(member), sizeof aligned);
        archive(*std::launder(reinterpret_cast<Member*>(aligned)));
        if (archive.restoring()) std::memcpy(static_cast<void*>(member), aligned, sizeof aligned);
    } else {
        archive(*member);
    }
}

// Members that hold nothing are not counted, so that the file does not depend on them.
template <class Owner>
void persist_members(auto& archive, const auto& for_each_member) {
    std::size_t count = 0;
    for_each_member([&]<class Member>(Member*) { count += std::is_empty_v<Member> ? 0U : 1U; });
    archive.members(count);
    for_each_member([&](auto* member) { persist_member<Owner>(archive, member); });
}

template <described_struct T>
void persist_struct(auto& archive, T& value) {
    persist_members<T>(archive, [&](const auto& visit) {
        for_each_address(value, [&](const char* /*name*/, auto* member) { visit(member); });
    });
}

// A number is saved from a copy, since it may be a bit-field.
template <plain_wrapper T>
void persist_struct(auto& archive, T& value) {
    auto& [inner] = value;
    using member = std::remove_cv_t<decltype(inner)>;
    if constexpr (std::is_integral_v<member> || std::is_enum_v<member>) {
        member copy = archive.restoring() ? member{} : inner;
        archive.members(1);
        archive(copy);
        if (!archive.restoring()) return;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
        inner = copy;
#pragma GCC diagnostic pop
        archive.require(inner == copy, "a number that fits its bit-field");
    } else {
        persist_members<T>(archive, [&](const auto& visit) { visit(&unwrapped(value)); });
    }
}

}  // namespace vigil::detail
