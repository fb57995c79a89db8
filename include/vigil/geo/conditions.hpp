// inside, outside and distance, as expressions.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vigil/condition/describe.hpp>
#include <vigil/geo/zone_map.hpp>

namespace vigil::detail {

template <auto Latitude, auto Longitude>
struct coordinate_reader {
    template <class Event>
        requires reads<Latitude, Event> && reads<Longitude, Event>
    VIGIL_INLINE auto operator()(const Event& event) const {
        const auto join = [](double latitude, double longitude) { return geo::position{latitude, longitude}; };
        return if_known(join, field<Latitude>(event), field<Longitude>(event));
    }
};

template <auto Latitude, auto Longitude>
std::string describe_accessor(coordinate_reader<Latitude, Longitude>) {
    return fmt::format("{}, {}", describe(field<Latitude>), describe(field<Longitude>));
}

template <auto Accessor, auto... Others>
    requires requires { describe_accessor(Accessor); }
std::string describe(field_t<Accessor, Others...>) {
    return describe_accessor(Accessor);
}

template <class T>
concept region = std::same_as<T, geo::zone> || std::same_as<T, geo::zone_map>;

// A zone or a map in an expression. Its value is a reference, since a copy would touch a shared count.
template <region Region>
struct region_constant : leaf<region_constant<Region>> {
    Region value;

    explicit region_constant(Region given) : value(std::move(given)) {}
    VIGIL_INLINE auto eval(const auto&) const { return std::cref(value); }
    bool same_as(const region_constant& other) const { return value == other.value; }

    std::string describe() const {
        if constexpr (std::is_same_v<Region, geo::zone>) {
            return fmt::format("\"{}\"", value.name());
        } else {
            return "zones";
        }
    }
};

template <class T>
constexpr auto as_place(const T& operand) {
    if constexpr (region<T>) {
        return region_constant<T>{operand};
    } else {
        return as_expression(operand);
    }
}

template <class T, class... Wanted>
concept place_of_type = (std::same_as<std::remove_cvref_t<std::unwrap_reference_t<T>>, Wanted> || ...);

struct zone_look_up {
    VIGIL_INLINE static auto apply(const auto& reading, const auto& map, const auto& wanted) {
        using result = std::optional<std::reference_wrapper<const geo::zone>>;
        const geo::zone_map& zones = map.value;
        const auto find = [&]<class Key>(const Key& sought) {
            static_assert(std::integral<Key> || textual<Key>, "zones[x] needs an integer id or a name.");
            if constexpr (std::integral<Key>) {
                const bool is_id = static_cast<std::size_t>(sought) < zones.size();
                return is_id ? result{zones.begin()[static_cast<std::ptrdiff_t>(sought)]} : result{};
            } else {
                const geo::zone* const found = zones.find(std::string_view(sought));
                return found != nullptr ? result{*found} : result{};
            }
        };
        return if_known(find, wanted.eval(reading));
    }
};

template <expression Key>
auto look_up_zone(const geo::zone_map& zones, const Key& key) {
    return make_operation<zone_look_up>(as_place(zones), key);
}

template <class Map, class Key>
std::string describe(const operation<zone_look_up, Map, Key>& whole) {
    return fmt::format("zones[{}]", describe(hana::at_c<1>(whole.operands)));
}
template <>
inline constexpr notation notation_of<zone_look_up>{"[]"};

template <bool Inside>
struct containment {
    static constexpr std::string_view spelling = Inside ? "inside" : "outside";

    VIGIL_INLINE static auto apply(const auto& reading, const auto& point, const auto& area) {
        const auto test = []<class Point, class Area>(const Point& one, const Area& other) VIGIL_INLINED {
            constexpr bool fits = place_of_type<Point, geo::position> && place_of_type<Area, geo::zone, geo::zone_map>;
            static_assert(fits, "inside and outside need a position and then a zone or a zone_map.");
            if constexpr (fits) {
                return static_cast<const std::unwrap_reference_t<Area>&>(other).contains(one) == Inside;
            } else {
                return false;
            }
        };
        return if_known(test, point.eval(reading), area.eval(reading));
    }
};

struct separation {
    static constexpr std::string_view spelling = "distance";

    VIGIL_INLINE static auto apply(const auto& reading, const auto& from, const auto& to) {
        return measure([](const auto& one, const auto& other) { return geo::distance(one, other); }, reading, from, to);
    }

    VIGIL_INLINE static auto measure(const auto& method, const auto& reading, const auto& from, const auto& to) {
        const auto checked = [&]<class From, class To>(const From& one, const To& other) VIGIL_INLINED {
            constexpr bool fits = place_of_type<From, geo::position> && place_of_type<To, geo::position, geo::zone>;
            static_assert(fits, "distance needs a position and then a position or one zone.");
            if constexpr (fits) {
                return method(one, other);
            } else {
                return 0.0;
            }
        };
        return if_known(checked, from.eval(reading), to.eval(reading));
    }
};

// A distance against a plain number, which most positions settle without being measured exactly.
template <class Relation>
struct distance_comparison {
    VIGIL_INLINE static auto apply(const auto& reading, const auto& measured, const auto& given) {
        const auto limit = static_cast<double>(given.value);
        const auto test = [limit](const auto& one, const auto& other) {
            return Relation{}(geo::detail::rough_distance(one, other, limit), limit);
        };
        return separation::measure(test, reading, hana::at_c<0>(measured.operands), hana::at_c<1>(measured.operands));
    }
};
template <class Relation>
inline constexpr notation notation_of<distance_comparison<Relation>> = notation_of<comparison<Relation>>;

template <class From, class To, number Limit>
constexpr auto operator<(const operation<separation, From, To>& measured, const Limit& limit) {
    return make_operation<distance_comparison<std::less<>>>(measured, limit);
}
template <class From, class To, number Limit>
constexpr auto operator<=(const operation<separation, From, To>& measured, const Limit& limit) {
    return make_operation<distance_comparison<std::less_equal<>>>(measured, limit);
}
template <class From, class To, number Limit>
constexpr auto operator>(const operation<separation, From, To>& measured, const Limit& limit) {
    return make_operation<distance_comparison<std::greater<>>>(measured, limit);
}
template <class From, class To, number Limit>
constexpr auto operator>=(const operation<separation, From, To>& measured, const Limit& limit) {
    return make_operation<distance_comparison<std::greater_equal<>>>(measured, limit);
}

// An impossible constant is refused once, where the condition is written, and not with every event.
template <class Operation, class A, class B>
constexpr auto make_place_operation(const A& a, const B& b) {
    const auto check = []<class T>(const T& operand) {
        if constexpr (std::is_same_v<T, geo::position>) {
            if (!std::is_constant_evaluated()) geo::detail::check(operand);
        }
    };
    check(a);
    check(b);
    return make_operation<Operation>(as_place(a), as_place(b));
}

}  // namespace vigil::detail

namespace vigil::geo {

// For field<...>: a position from two members, as in field<coordinates<&Fix::lat, &Fix::lon>>.
template <auto Latitude, auto Longitude>
inline constexpr vigil::detail::coordinate_reader<Latitude, Longitude> coordinates{};

// Whether the position is in the zone, or in any zone of a map.
template <class Position, vigil::detail::operands<Position> Zones>
constexpr auto inside(const Position& where, const Zones& zones) {
    return vigil::detail::make_place_operation<vigil::detail::containment<true>>(where, zones);
}

template <class Position, vigil::detail::operands<Position> Zones>
constexpr auto outside(const Position& where, const Zones& zones) {
    return vigil::detail::make_place_operation<vigil::detail::containment<false>>(where, zones);
}

// Metres from a position to another, or to a zone.
template <class Position, vigil::detail::operands<Position> Place>
constexpr auto distance(const Position& from, const Place& to) {
    return vigil::detail::make_place_operation<vigil::detail::separation>(from, to);
}

}  // namespace vigil::geo
