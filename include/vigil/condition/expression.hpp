// Expressions: a tree of operations over leaves that read events, views and constants.
#pragma once

#include <concepts>
#include <cstring>
#include <type_traits>
#include <vigil/condition/value.hpp>
#include <vigil/core/field.hpp>
#include <vigil/core/misuse.hpp>
#include <vigil/core/timetable.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

// What the value of an expression depends on. This decides when it is evaluated and whether it can be an index.
struct inputs {
    bool candidate = false;  // the event being tested
    bool bound = false;      // what the attempt has bound
    bool views = false;
    bool costly = false;  // reading it walks a run of events
    bool clock = false;

    constexpr inputs operator|(inputs other) const {
        return {candidate || other.candidate, bound || other.bound, views || other.views, costly || other.costly,
                clock || other.clock};
    }
    constexpr bool event_only() const { return !bound && !views; }
    constexpr bool attempt_only() const { return bound && !candidate && !views && !costly && !clock; }
};

struct expression_tag {
    template <class Nothing = void>
    constexpr explicit operator bool() const {
        static_assert(for_type<Nothing, false>,
                      "an expression has no value until a rule runs: read it as m[expression] in a callback, and "
                      "write if_else(c, a, b) for c ? a : b.");
        return false;
    }
};

template <class T>
concept expression = std::derived_from<T, expression_tag>;

template <class Self>
struct leaf : expression_tag {
    using leaves = types<Self>;

    // `Own` is the name of the step whose condition this is, or void.
    template <class Own>
    static constexpr inputs needs{};

    // Whether it reads what is bound to `Name`, as opposed to the candidate.
    template <class Name, class Own>
    static constexpr bool recalls = false;

    // What is wrong with its standing at this place.
    template <class Place, class Own>
    using misuses = types<>;

    constexpr void for_each_leaf(auto&& visit) const { visit(static_cast<const Self&>(*this)); }

    // Whether two leaves of one type are interchangeable.
    constexpr bool same_as(const leaf&) const { return true; }
};

template <class T>
struct constant : leaf<constant<T>> {
    T value;

    constexpr explicit constant(T given) : value(std::move(given)) {}
    VIGIL_INLINE constexpr auto eval(const auto&) const { return borrowed(value); }
    constexpr bool same_as(const constant& other) const {
        if constexpr (std::equality_comparable<T>) {
            return value == other.value || (value != value && other.value != other.value);
        } else {
            return std::memcmp(&value, &other.value, sizeof(T)) == 0;
        }
    }
};

// The condition of a step that has none.
struct always : leaf<always> {
    VIGIL_INLINE static constexpr bool eval(const auto&) { return true; }
};

// Whether the engine's time is in a period.
template <periodic Period>
struct period_read : leaf<period_read<Period>> {
    template <class Own>
    static constexpr inputs needs{.clock = true};

    Period period;

    constexpr explicit period_read(Period given) : period(std::move(given)) {}
    VIGIL_INLINE bool eval(const auto& reading) const { return current_.is_on(period, reading.host.now()); }
    std::string describe() const { return period.describe(); }
    bool same_as(const period_read& other) const { return period == other.period; }

private:
    mutable current_stretch current_;
};

// What event<T, "name"> is to a condition or a match.
template <class T>
concept named = requires { typename T::name::event; };

template <class T>
concept any_view = requires { typename T::window_type; };

template <class T>
constexpr auto as_expression(const T& operand) {
    static_assert(!named<T>, "a step is not a value: read one of its fields, as in order[qty].");
    static_assert(!any_view<T>, "a view is not a value: read it with an aggregate, as in recent.mean(price).");
    static_assert(!any_field<T>, "a field alone does not say which event: write step[f], as in order[qty] > 100.");
    if constexpr (expression<T>) {
        return operand;
    } else if constexpr (periodic<T>) {
        return period_read<T>{operand};
    } else if constexpr (text_size<T> != 0 && requires { std::data(operand); }) {
        return constant{fixed_text<text_size<T>>{std::data(operand), text_size<T>}};
    } else if constexpr (std::is_same_v<T, const char*> || std::is_same_v<T, char*>) {
        return constant{std::string{operand}};
    } else {
        return constant{operand};
    }
}

template <class Operation, expression... Operands>
struct operation : expression_tag {
    using leaves = joined<typename Operands::leaves...>;

    template <class Own>
    static constexpr inputs needs = (Operands::template needs<Own> | ...);

    tuple<Operands...> operands;

    constexpr explicit operation(Operands... given) : operands(std::move(given)...) {}

    VIGIL_INLINE constexpr auto eval(const auto& reading) const {
        if constexpr (sizeof...(Operands) == 1) {
            return Operation::apply(reading, hana::at_c<0>(operands));
        } else if constexpr (sizeof...(Operands) == 2) {
            return Operation::apply(reading, hana::at_c<0>(operands), hana::at_c<1>(operands));
        } else {
            return Operation::apply(reading, hana::at_c<0>(operands), hana::at_c<1>(operands), hana::at_c<2>(operands));
        }
    }

    constexpr void for_each_leaf(auto&& visit) const {
        for_each_item(operands, [&](const auto& operand) { operand.for_each_leaf(visit); });
    }

    constexpr bool same_as(const operation& other) const {
        bool same = true;
        for_each_index<sizeof...(Operands)>(
            [&]<std::size_t I> { same = same && hana::at_c<I>(operands).same_as(hana::at_c<I>(other.operands)); });
        return same;
    }
};

template <class Operation, class... Operands>
constexpr auto make_operation(const Operands&... operands) {
    return operation<Operation, decltype(as_expression(operands))...>{as_expression(operands)...};
}

template <class Place, class Own>
struct leaf_checker {
    template <class Leaf>
    using misuses = typename Leaf::template misuses<Place, Own>;
};

template <class Expression, class Place, class Own = void>
using misuses_in = flat_map<typename Expression::leaves, leaf_checker<Place, Own>::template misuses>;

}  // namespace vigil::detail
