// The screen of a step as arithmetic with no branch, for testing many events ahead of their turn.
#pragma once

#include <type_traits>
#include <vigil/condition/analysis.hpp>

namespace vigil::detail {

// Comparing these runs none of the user's code, so no callback can change the answer in the meantime.
template <class T>
concept bare_value = std::is_arithmetic_v<T> || std::is_enum_v<T> || text_size<T> != 0;

template <class Leaf>
inline constexpr bool is_bare = false;
template <class T>
inline constexpr bool is_bare<constant<T>> = bare_value<T>;
template <class Name, class Field>
inline constexpr bool is_bare<field_read<Name, Field>> =
    Field::reads_members && bare_value<field_value<Field, typename Name::event>>;
template <class Operation, class... Operands>
inline constexpr bool is_bare<operation<Operation, Operands...>> = (is_bare<Operands> && ...);

template <class Term, class Own>
concept sieve_term = is_bare<Term> && Term::template needs<Own>.event_only();

// Only the terms before any that runs the user's code count, since what that throws must be reported.
template <class Condition, class Own>
struct sieve {
    static constexpr bool sifts = sieve_term<Condition, Own>;
    static constexpr bool is_whole = sifts || !Condition::template needs<Own>.event_only();

    VIGIL_INLINE static bool lets_through([[maybe_unused]] const Condition& condition,
                                          [[maybe_unused]] const event_reading<Own>& reading) {
        if constexpr (sifts) {
            return is_true(condition.eval(reading));
        } else {
            return true;
        }
    }
};

template <class Left, class Right, class Own>
struct sieve<operation<both, Left, Right>, Own> {
    using first = sieve<Left, Own>;
    using second = sieve<Right, Own>;

    static constexpr bool sifts = first::sifts || (first::is_whole && second::sifts);
    static constexpr bool is_whole = first::is_whole && second::is_whole;

    VIGIL_INLINE static bool lets_through(const auto& condition, const event_reading<Own>& reading) {
        const bool left = first::lets_through(hana::at_c<0>(condition.operands), reading);
        const bool right = !first::is_whole || second::lets_through(hana::at_c<1>(condition.operands), reading);
        return (int{left} & int{right}) != 0;
    }
};

template <class Left, class Right, class Own>
    requires sieve_term<operation<either, Left, Right>, Own>
struct sieve<operation<either, Left, Right>, Own> {
    static constexpr bool sifts = true;
    static constexpr bool is_whole = true;

    VIGIL_INLINE static bool lets_through(const auto& condition, const event_reading<Own>& reading) {
        const bool left = sieve<Left, Own>::lets_through(hana::at_c<0>(condition.operands), reading);
        const bool right = sieve<Right, Own>::lets_through(hana::at_c<1>(condition.operands), reading);
        return (int{left} | int{right}) != 0;
    }
};

template <class Step>
using sieve_of = sieve<decltype(Step::condition), typename Step::name>;

}  // namespace vigil::detail
