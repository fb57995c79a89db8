// The members of a struct that names them, through Boost.Describe or Hana. Detection never needs this.
#pragma once

#include <boost/describe/members.hpp>
#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/pair.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/unpack.hpp>
#include <string_view>
#include <tuple>
#include <vigil/core/field.hpp>

namespace vigil::detail {

template <auto Pointer>
struct named_member {
    const char* name;
};

template <class T>
concept reflected = boost::describe::has_describe_members<T>::value || hana::Struct<T>::value;

// Hana's accessor for a member carries the pointer to it in its type.
template <template <class Type, Type> class Accessor, class Pointer, Pointer Member>
named_member<Member> hana_member(const char* name, Accessor<Pointer, Member>) {
    return {name};
}

// A std::tuple of named_member.
template <reflected T>
auto members_of() {
    if constexpr (boost::describe::has_describe_members<T>::value) {
        using described =
            boost::describe::describe_members<T, boost::describe::mod_public | boost::describe::mod_inherited>;
        return []<template <class...> class List, class... Members>(List<Members...>) {
            return std::tuple<named_member<Members::pointer>...>{{Members::name}...};
        }(described{});
    } else {
        return hana::unpack(hana::accessors<T>(), [](auto... member) {
            return std::make_tuple(hana_member(hana::first(member).c_str(), hana::second(member))...);
        });
    }
}

// Calls visit(name, value) for each member, read as a field would read it: safely if packed, and char arrays as text.
template <reflected T>
void for_each_member(const T& object, auto&& visit) {
    const auto visit_one = [&]<auto Pointer>(named_member<Pointer> member) {
        visit(std::string_view{member.name}, read_member(object, Pointer));
    };
    std::apply([&](auto... members) { (visit_one(members), ...); }, members_of<T>());
}

}  // namespace vigil::detail
