// Lists of types, and the few operations on them that patterns need.
#pragma once

#include <boost/hana/at.hpp>
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/concat.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/type.hpp>
#include <boost/hana/unpack.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vigil/core/inline.hpp>

namespace vigil::detail {

namespace hana = boost::hana;

template <class... Ts>
using tuple = hana::basic_tuple<Ts...>;

template <class... Ts>
using types = tuple<hana::basic_type<Ts>...>;

// An absent member. Tags keep two of them from needing addresses of their own.
template <class Tag = void>
struct nothing {
    bool operator==(const nothing&) const = default;
};

inline constexpr auto ignore = [](const auto&...) {};

template <bool Present, class T>
using only_if = std::conditional_t<Present, T, nothing<T>>;

template <class... Lists>
struct join {
    using type = types<>;
};
template <class List>
struct join<List> {
    using type = List;
};
template <class... As, class... Bs, class... Rest>
struct join<tuple<As...>, tuple<Bs...>, Rest...> : join<tuple<As..., Bs...>, Rest...> {};

template <class... Lists>
using joined = typename join<Lists...>::type;

template <bool Keep, class... Ts>
using types_if = std::conditional_t<Keep, types<Ts...>, types<>>;

template <class List>
struct list_traits;
template <class... Ts>
struct list_traits<types<Ts...>> {
    static constexpr std::size_t size = sizeof...(Ts);

    template <class T>
    static constexpr std::size_t count = (std::size_t{0} + ... + std::size_t{std::is_same_v<T, Ts>});

    template <class T>
    static constexpr std::size_t index = [] {
        std::size_t types_skipped = 0;
        static_cast<void>(((std::is_same_v<T, Ts> || (++types_skipped, false)) || ...));
        return types_skipped;
    }();

    template <template <class...> class Target>
    using apply = Target<Ts...>;

    template <template <class> class Expand>
    using flat_map = joined<Expand<Ts>...>;
};

template <class List>
inline constexpr std::size_t size_of = list_traits<List>::size;

template <class List, class T>
inline constexpr std::size_t count_in = list_traits<List>::template count<T>;

template <class List, class T>
inline constexpr bool has = count_in<List, T> != 0;

template <class List, class T>
inline constexpr std::size_t index_in = list_traits<List>::template index<T>;

template <class T, template <class...> class Kind>
inline constexpr bool is_kind = false;
template <class... Arguments, template <class...> class Kind>
inline constexpr bool is_kind<Kind<Arguments...>, Kind> = true;

template <class A, class B>
inline constexpr bool is_same_kind = std::is_same_v<A, B>;
template <template <class...> class Kind, class... As, class... Bs>
inline constexpr bool is_same_kind<Kind<As...>, Kind<Bs...>> = true;

// The position of whichever type is made from a template.
template <class List, template <class...> class Kind>
inline constexpr std::size_t index_of_kind = 0;
template <class T, class... Rest, template <class...> class Kind>
inline constexpr std::size_t index_of_kind<types<T, Rest...>, Kind> =
    is_kind<T, Kind> ? 0 : 1 + index_of_kind<types<Rest...>, Kind>;

template <class List, template <class...> class Kind>
inline constexpr bool has_kind = index_of_kind<List, Kind> != size_of<List>;

template <class List, template <class...> class Target>
using applied = typename list_traits<List>::template apply<Target>;

// Joins the lists that Expand makes of the elements: a map and a filter in one.
template <class List, template <class> class Expand>
using flat_map = typename list_traits<List>::template flat_map<Expand>;

template <std::size_t I, class... Ts>
using nth = std::remove_cvref_t<decltype(hana::at_c<I>(std::declval<tuple<Ts...>&>()))>;

template <class List>
struct first_type;
template <class T, class... Rest>
struct first_type<types<T, Rest...>> {
    using type = T;
};
template <class List>
using front_of = typename first_type<List>::type;

template <class List, class Seen = types<>>
struct deduplicate {
    using type = Seen;
};
template <class T, class... Rest, class Seen>
struct deduplicate<types<T, Rest...>, Seen> : deduplicate<types<Rest...>, joined<Seen, types_if<!has<Seen, T>, T>>> {};

template <class List>
using distinct = typename deduplicate<List>::type;

// These are objects, since a function would need a second one to open the pack, compiled again for each lambda.
template <class List>
struct type_walk;

template <class... Ts>
struct type_walk<types<Ts...>> {
    VIGIL_INLINE constexpr void operator()([[maybe_unused]] auto&& visit) const {
        (visit.template operator()<Ts>(), ...);
    }
};

template <class Indexes>
struct index_walk;

template <std::size_t... Is>
struct index_walk<std::index_sequence<Is...>> {
    VIGIL_INLINE constexpr void operator()([[maybe_unused]] auto&& visit) const {
        (visit.template operator()<Is>(), ...);
    }

    static constexpr void over([[maybe_unused]] const auto& items, [[maybe_unused]] const auto& visit) {
        (visit(hana::at_c<Is>(items)), ...);
    }
};

// Calls `visit.template operator()<T>()` for each T of the list, in order.
template <class List>
inline constexpr type_walk<List> for_each_type{};

// Calls `visit.template operator()<I>()` for each I below Count, in order.
template <std::size_t Count>
inline constexpr index_walk<std::make_index_sequence<Count>> for_each_index{};

// For the walks that every node of every rule compiles. hana::for_each goes through five functions.
template <class... Ts>
constexpr void for_each_item(const tuple<Ts...>& items, const auto& visit) {
    index_walk<std::index_sequence_for<Ts...>>::over(items, visit);
}

// Stands for T where a type must be told at run time, without RTTI.
template <class T>
inline char type_token = 0;

}  // namespace vigil::detail
