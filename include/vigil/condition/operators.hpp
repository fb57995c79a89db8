// The operators that join expressions. Unknowns pass through them as in SQL.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vigil/condition/expression.hpp>
#include <vigil/core/keying.hpp>

namespace vigil::detail {

template <class Relation>
struct comparison {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& left, const auto& right) {
        return if_known([](const auto& a, const auto& b) VIGIL_INLINED { return compare<Relation>(a, b); },
                        left.eval(reading), right.eval(reading));
    }
};

template <class Operation>
struct arithmetic {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& left, const auto& right) {
        return if_known([](const auto& a, const auto& b) VIGIL_INLINED { return calculate<Operation>(a, b); },
                        left.eval(reading), right.eval(reading));
    }
};

template <class Operation>
struct division {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& left, const auto& right) {
        const auto divide = []<class Divisor>(const auto& a, const Divisor& b) VIGIL_INLINED {
            using result = std::optional<decltype(calculate<Operation>(a, b))>;
            if constexpr (std::regular<Divisor>) {
                if (b == Divisor{}) return result{};
            }
            return result{calculate<Operation>(a, b)};
        };
        return if_known(divide, left.eval(reading), right.eval(reading));
    }
};

// `Decisive` is the value of one side that settles the whole: false for &&, true for ||.
template <bool Decisive>
struct connective {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& left, const auto& right) {
        const auto settles = [](const auto& side) { return Decisive ? is_true(side) : is_false(side); };
        constexpr bool may_be_unknown =
            is_optional<decltype(left.eval(reading))> || is_optional<decltype(right.eval(reading))>;
        using result = std::conditional_t<may_be_unknown, std::optional<bool>, bool>;

        const auto a = left.eval(reading);
        if (settles(a)) return result{Decisive};
        const auto b = right.eval(reading);
        if (settles(b)) return result{Decisive};
        return is_known(a) && is_known(b) ? result{!Decisive} : result{};
    }
};
using both = connective<false>;
using either = connective<true>;

struct logical_not {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& operand) {
        return if_known([](const auto& value) VIGIL_INLINED { return !truth_of(value); }, operand.eval(reading));
    }
};

template <class T>
constexpr auto negated(const T& value) {
    if constexpr (std::integral<T>) {
        return calculate<std::minus<>>(0, value);
    } else {
        return -value;
    }
}

struct negation {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& operand) {
        return if_known([](const auto& value) VIGIL_INLINED { return negated(value); }, operand.eval(reading));
    }
};

struct magnitude {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& operand) {
        const auto absolute = []<class T>(const T& value) VIGIL_INLINED {
            if constexpr (std::is_floating_point_v<T>) {
                return std::abs(value);  // a sign is a branch that cannot be predicted
            } else {
                const auto opposite = negated(value);
                return value < T{} ? opposite : static_cast<decltype(opposite)>(value);
            }
        };
        return if_known(absolute, operand.eval(reading));
    }
};

struct existence {
    VIGIL_INLINE static constexpr bool apply(const auto& reading, const auto& operand) {
        return is_known(operand.eval(reading));
    }
};

struct fallback {
    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& wanted, const auto& otherwise) {
        const auto first = wanted.eval(reading);
        using common = common_value<known_type<decltype(first)>, known_type<decltype(otherwise.eval(reading))>>;
        const auto convert = [](const auto& value) VIGIL_INLINED { return as_common<common>(value); };
        using result = decltype(if_known(convert, otherwise.eval(reading)));
        return is_known(first) ? result{convert(known(first))} : if_known(convert, otherwise.eval(reading));
    }
};

struct selection {
    static constexpr std::string_view spelling = "if_else";

    VIGIL_INLINE static constexpr auto apply(const auto& reading, const auto& condition, const auto& yes,
                                             const auto& no) {
        using common = common_value<known_type<decltype(yes.eval(reading))>, known_type<decltype(no.eval(reading))>>;
        const auto convert = [](const auto& value) VIGIL_INLINED { return as_common<common>(value); };
        constexpr bool may_be_unknown =
            is_optional<decltype(yes.eval(reading))> || is_optional<decltype(no.eval(reading))>;
        using result = std::conditional_t<may_be_unknown, std::optional<common>, common>;
        return is_true(condition.eval(reading)) ? result{if_known(convert, yes.eval(reading))}
                                                : result{if_known(convert, no.eval(reading))};
    }
};

template <class A, class B>
concept operands = expression<A> || expression<B>;

// A field without its step is let in, to be told what it lacks, and so is a view without its aggregate.
template <class A, class B>
concept operator_sides = operands<A, B> || any_field<A> != any_field<B> || any_view<A> != any_view<B>;

template <class T>
inline constexpr bool is_comparison = false;
template <class Relation, class Left, class Right>
inline constexpr bool is_comparison<operation<comparison<Relation>, Left, Right>> = true;

template <class Relation, class A, class B>
constexpr auto make_ordering(const A& a, const B& b) {
    static_assert(!is_comparison<A> || is_comparison<B>, "comparisons do not chain: write low < x[f] && x[f] < high.");
    return make_operation<comparison<Relation>>(a, b);
}

template <class A, operator_sides<A> B>
constexpr auto operator==(const A& a, const B& b) {
    return make_operation<comparison<std::equal_to<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator!=(const A& a, const B& b) {
    return make_operation<comparison<std::not_equal_to<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator<(const A& a, const B& b) {
    return make_ordering<std::less<>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator<=(const A& a, const B& b) {
    return make_ordering<std::less_equal<>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator>(const A& a, const B& b) {
    return make_ordering<std::greater<>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator>=(const A& a, const B& b) {
    return make_ordering<std::greater_equal<>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator+(const A& a, const B& b) {
    return make_operation<arithmetic<std::plus<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator-(const A& a, const B& b) {
    return make_operation<arithmetic<std::minus<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator*(const A& a, const B& b) {
    return make_operation<arithmetic<std::multiplies<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator/(const A& a, const B& b) {
    return make_operation<division<std::divides<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator%(const A& a, const B& b) {
    return make_operation<division<std::modulus<>>>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator&&(const A& a, const B& b) {
    return make_operation<both>(a, b);
}
template <class A, operator_sides<A> B>
constexpr auto operator||(const A& a, const B& b) {
    return make_operation<either>(a, b);
}

constexpr auto operator!(const expression auto& operand) { return make_operation<logical_not>(operand); }
constexpr auto operator-(const expression auto& operand) { return make_operation<negation>(operand); }

}  // namespace vigil::detail

namespace vigil {

constexpr auto abs(const detail::expression auto& operand) {
    return detail::make_operation<detail::magnitude>(operand);
}

// Whether the expression has a value.
constexpr auto exists(const detail::expression auto& operand) {
    return detail::make_operation<detail::existence>(operand);
}

constexpr auto value_or(const detail::expression auto& wanted, const auto& otherwise) {
    return detail::make_operation<detail::fallback>(wanted, otherwise);
}

// `no` if the condition is false or unknown, as in SQL's CASE.
template <class Condition>
    requires detail::expression<Condition> || periodic<Condition>
constexpr auto if_else(const Condition& condition, const auto& yes, const auto& no) {
    return detail::make_operation<detail::selection>(condition, yes, no);
}

}  // namespace vigil
