// What people write in a condition that conditions do not have. Each is declared only to say what to write instead.
#pragma once

#include <vigil/condition/operators.hpp>
#include <vigil/condition/reads.hpp>

namespace vigil {
namespace detail {

template <class T>
concept step_or_expression = named<T> || expression<T>;

template <class Argument>
constexpr auto refuse_over_run(const Argument&) {
    static_assert(for_type<Argument, false>,
                  "sum, min, max, first and last take one field of a step: write sum(fill[qty]), with any arithmetic "
                  "in a lambda of field<...>.");
}

template <class Argument>
constexpr auto refuse_extreme_of_two(const Argument&) {
    static_assert(for_type<Argument, false>,
                  "min and max run over a name that repeats: for two values, write if_else(x < y, x, y).");
}

template <class Argument>
constexpr auto refuse_bits(const Argument&) {
    static_assert(for_type<Argument, false>,
                  "an expression has no & or |: join conditions with && and ||, and test bits in a lambda.");
}

// Not for steps of one type, so that asking whether a type has == is no error.
template <named A, named B>
    requires(!std::same_as<A, B>)
constexpr auto operator==(const A& a, const B& b) {
    return as_expression(a) == as_expression(b);
}

template <class A, operands<A> B>
constexpr auto operator&(const A& a, const B&) {
    refuse_bits(a);
}
template <class A, operands<A> B>
constexpr auto operator|(const A& a, const B&) {
    refuse_bits(a);
}

}  // namespace detail

constexpr auto sum(detail::step_or_expression auto given) { detail::refuse_over_run(given); }
constexpr auto min(detail::step_or_expression auto given) { detail::refuse_over_run(given); }
constexpr auto max(detail::step_or_expression auto given) { detail::refuse_over_run(given); }
constexpr auto first(detail::step_or_expression auto given) { detail::refuse_over_run(given); }
constexpr auto last(detail::step_or_expression auto given) { detail::refuse_over_run(given); }

template <class A, detail::operands<A> B>
constexpr auto min(const A& a, const B&) {
    detail::refuse_extreme_of_two(a);
}
template <class A, detail::operands<A> B>
constexpr auto max(const A& a, const B&) {
    detail::refuse_extreme_of_two(a);
}

template <detail::expression Expression>
constexpr auto count(const Expression&) {
    static_assert(detail::for_type<Expression, false>,
                  "count takes a step alone: write count(fill), with any condition in the where of that step.");
}

}  // namespace vigil
