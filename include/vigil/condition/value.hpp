// Values as conditions see them: possibly unknown, compared exactly, and never wrapping.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vigil/core/error.hpp>
#include <vigil/core/label.hpp>
#include <vigil/core/text.hpp>

namespace vigil::detail {

// Only an expression that can be unknown has an optional value, so the others pay nothing for unknowns.
template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
VIGIL_INLINE constexpr bool is_known(const T& value) {
    if constexpr (is_optional<T>) {
        return value.has_value();
    } else {
        return true;
    }
}

template <class T>
VIGIL_INLINE constexpr const auto& known(const T& value) {
    if constexpr (is_optional<T>) {
        return *value;  // callers ask is_known first
    } else {
        return value;
    }
}

template <class T>
using known_type = std::remove_cvref_t<decltype(known(std::declval<const T&>()))>;

template <class T>
VIGIL_INLINE constexpr bool truth_of(const T& value) {
    static_assert(for_type<T, requires { static_cast<bool>(value); }>,
                  "a condition must be true or false: compare this value with something, as in x[f] == wanted.");
    return static_cast<bool>(value);
}

template <class T>
VIGIL_INLINE constexpr bool is_true(const T& value) {
    return is_known(value) && truth_of(known(value));
}

template <class T>
VIGIL_INLINE constexpr bool is_false(const T& value) {
    return is_known(value) && !truth_of(known(value));
}

// Applies a function to values; one unknown makes the result unknown.
template <class Function, class... Values>
VIGIL_INLINE constexpr auto if_known(Function function, const Values&... values) {
    if constexpr ((is_optional<Values> || ...)) {
        using result = std::optional<known_type<decltype(function(known(values)...))>>;
        return (is_known(values) && ...) ? result{function(known(values)...)} : result{};
    } else {
        return function(values...);
    }
}

// A string that outlives the evaluation is borrowed, not copied.
template <class T>
VIGIL_INLINE constexpr auto borrowed(T&& value) {
    if constexpr (std::is_same_v<T, const std::string&>) {
        return std::string_view{value};
    } else {
        return std::forward<T>(value);
    }
}

template <class T>
concept number = std::is_arithmetic_v<T>;

// Converting a 64-bit integer rounds it, which matters only when the two then look equal.
template <std::integral Integer>
constexpr std::partial_ordering order_exactly(Integer integer, double real) {
    const auto rounded = static_cast<double>(integer);
    if (sizeof(Integer) < 8 || rounded != real) return rounded <=> real;
    if (real >= static_cast<double>(std::numeric_limits<Integer>::max())) return std::partial_ordering::less;
    return integer <=> static_cast<Integer>(real);
}

template <class Relation, class A, class B>
VIGIL_INLINE constexpr bool compare(const A& a, const B& b) {
    constexpr Relation relation;
    if constexpr (std::integral<A> && std::integral<B>) {
        if constexpr (std::is_signed_v<decltype(+a)> == std::is_signed_v<decltype(+b)>) {
            return relation(+a, +b);
        } else {
            return relation(int{std::cmp_greater(+a, +b)}, int{std::cmp_less(+a, +b)});
        }
    } else if constexpr (number<A> && number<B> && (std::integral<A> || std::integral<B>)) {
        std::partial_ordering order = std::partial_ordering::unordered;
        if constexpr (std::integral<A>) {
            order = order_exactly(+a, static_cast<double>(b));
        } else {
            order = 0 <=> order_exactly(+b, static_cast<double>(a));
        }
        if (order == std::partial_ordering::unordered) return std::is_same_v<Relation, std::not_equal_to<>>;
        return relation(int{order > 0}, int{order < 0});
    } else if constexpr (textual<A> && textual<B> && !std::is_same_v<A, B>) {
        return relation(std::string_view(a), std::string_view(b));
    } else {
        static_assert(std::is_invocable_v<Relation, const A&, const B&>,
                      "these two values cannot be compared: compare text with text, a number with a number, and an "
                      "enum with one of its own values.");
        return static_cast<bool>(relation(a, b));
    }
}

[[noreturn, gnu::cold, gnu::noinline]] inline void overflowed() {
    raise<std::overflow_error>("integer arithmetic overflowed 64 bits");
}

template <class Integer>
constexpr std::int64_t to_int64(Integer value) {
    std::int64_t result = 0;
    if (__builtin_add_overflow(+value, 0, &result)) [[unlikely]]
        overflowed();
    return result;
}

template <class Count>
constexpr auto as_count(Count count) {
    static_assert(for_type<Count, std::integral<Count>>, "this needs a count: pass a whole number such as 10.");
    if constexpr (std::integral<Count>) {
        return count;
    } else {
        return 1;  // spares the user more errors
    }
}

template <class Operation, std::integral A, std::integral B>
VIGIL_INLINE constexpr std::int64_t calculate_integers(A a, B b) {
    std::int64_t result = 0;
    bool overflow = false;
    if constexpr (std::is_same_v<Operation, std::plus<>>) {
        overflow = __builtin_add_overflow(+a, +b, &result);
    } else if constexpr (std::is_same_v<Operation, std::minus<>>) {
        overflow = __builtin_sub_overflow(+a, +b, &result);
    } else if constexpr (std::is_same_v<Operation, std::multiplies<>>) {
        overflow = __builtin_mul_overflow(+a, +b, &result);
    } else if (to_int64(b) != -1) {
        result = Operation{}(to_int64(a), to_int64(b));
    } else if (std::is_same_v<Operation, std::divides<>>) {
        overflow = __builtin_sub_overflow(0, +a, &result);
    }
    if (overflow) [[unlikely]]
        overflowed();
    return result;
}

template <class Operation, class A, class B>
VIGIL_INLINE constexpr auto calculate(const A& a, const B& b) {
    if constexpr (std::integral<A> && std::integral<B>) {
        return calculate_integers<Operation>(a, b);
    } else if constexpr (number<A> && number<B>) {
        using real = std::common_type_t<A, B, double>;
        return Operation{}(static_cast<real>(a), static_cast<real>(b));
    } else {
        static_assert(std::is_invocable_v<Operation, const A&, const B&>,
                      "these two values have no such arithmetic: read them as numbers with a lambda in field<...>.");
        return Operation{}(a, b);
    }
}

}  // namespace vigil::detail
