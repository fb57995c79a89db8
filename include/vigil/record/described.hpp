// The layout of a struct that names its own members, through Boost.Describe or Hana.
#pragma once

#include <vigil/core/reflect.hpp>
#include <vigil/record/layout.hpp>

#include <tuple>
#include <utility>

namespace vigil::record {
namespace detail {

template <auto Member, class Column>
inline constexpr bool maps = false;
template <auto Member, class Format>
inline constexpr bool maps<Member, column_mapping<Member, Format>> = true;

// A tuple of the member's column, or an empty one if it is among the overrides.
template <class... Overrides, auto Member>
auto column_unless_overridden(vigil::detail::named_member<Member> member) {
    if constexpr ((maps<Member, Overrides> || ...)) {
        return std::tuple{};
    } else {
        return std::tuple{column<Member>(member.name)};
    }
}

}  // namespace detail

// Each member comes from the column of its own name, in the default format of its type, unless it is overridden.
template <std::default_initializable Event, detail::mapped_column... Overrides>
[[nodiscard]] auto described(Overrides... overrides) {
    static_assert(vigil::detail::reflected<Event>,
                  "Reading by name needs the names of the event's members: use BOOST_DESCRIBE_STRUCT or "
                  "BOOST_HANA_ADAPT_STRUCT, or list them with columns<Event>(...).");
    auto by_name = std::apply(
        [](auto... member) { return std::tuple_cat(detail::column_unless_overridden<Overrides...>(member)...); },
        vigil::detail::members_of<Event>());
    return std::apply([&](auto... column) { return columns<Event>(std::move(overrides)..., std::move(column)...); },
                      std::move(by_name));
}

}  // namespace vigil::record
