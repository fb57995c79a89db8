// The layout of a struct that names its own members, through Boost.Describe or Hana.
#pragma once

#include <vigil/record/layout.hpp>

#include <boost/describe/members.hpp>
#include <boost/hana/accessors.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/pair.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/unpack.hpp>

#include <tuple>
#include <utility>

namespace vigil::record {
namespace detail {

template <auto Pointer>
struct named_member {
    const char* name;
};

template <class Event>
    requires boost::describe::has_describe_members<Event>::value
auto members_of() {
    using namespace boost::describe;
    return []<template <class...> class List, class... Members>(List<Members...>) {
        return std::tuple{named_member<Members::pointer>{Members::name}...};
    }(describe_members < Event, mod_public | mod_inherited > {});
}

// Hana's accessor for a member carries the pointer to it in its type.
template <template <class Type, Type> class Accessor, class Pointer, Pointer Member>
named_member<Member> hana_member(const char* name, Accessor<Pointer, Member> /*accessor*/) {
    return {name};
}

template <class Event>
    requires(boost::hana::Struct<Event>::value && !boost::describe::has_describe_members<Event>::value)
auto members_of() {
    namespace hana = boost::hana;
    return hana::unpack(hana::accessors<Event>(), [](auto... member) {
        return std::tuple{hana_member(hana::first(member).c_str(), hana::second(member))...};
    });
}

template <auto Member, class Column>
inline constexpr bool maps = false;
template <auto Member, class Format>
inline constexpr bool maps<Member, column_mapping<Member, Format>> = true;

// A tuple of the member's column, or an empty one if it is among the overrides.
template <class... Overrides, auto Member>
auto column_unless_overridden(named_member<Member> member) {
    if constexpr ((maps<Member, Overrides> || ...)) {
        return std::tuple{};
    } else {
        return std::tuple{column<Member>(member.name)};
    }
}

}  // namespace detail

// Each member comes from the column of its own name, in the default format of its type, unless it is overridden.
template <std::default_initializable Event, mapped_column... Overrides>
[[nodiscard]] auto described(Overrides... overrides) {
    static_assert(
        requires { detail::members_of<Event>(); },
        "Reading by name needs the names of the event's members: use BOOST_DESCRIBE_STRUCT or "
        "BOOST_HANA_ADAPT_STRUCT, or list them with columns<Event>(...).");
    auto by_name = std::apply(
        [](auto... member) { return std::tuple_cat(detail::column_unless_overridden<Overrides...>(member)...); },
        detail::members_of<Event>());
    return std::apply([&](auto... column) { return columns<Event>(std::move(overrides)..., std::move(column)...); },
                      std::move(by_name));
}

}  // namespace vigil::record
