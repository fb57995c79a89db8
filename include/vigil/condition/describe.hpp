// Expressions as text, spelt as they are written.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string>
#include <string_view>
#include <vigil/condition/callable.hpp>
#include <vigil/core/print.hpp>

namespace vigil::detail {

// A field goes by the name of its first member.
template <auto Accessor, auto... Others>
std::string describe(field_t<Accessor, Others...>) {
    if constexpr (std::is_member_pointer_v<decltype(Accessor)>) {
        const std::string_view constant = type_name<std::integral_constant<decltype(Accessor), Accessor>>();
        const std::string_view member = constant.substr(constant.rfind("::") + 2);
        return std::string{member.substr(0, member.find_first_of(" >"))};
    } else {
        return "<lambda>";
    }
}

// In the largest unit that is exact.
inline std::string describe(std::chrono::nanoseconds span) {
    constexpr std::array<std::pair<std::int64_t, std::string_view>, 5> units{
        {{3'600'000'000'000, "h"}, {60'000'000'000, "min"}, {1'000'000'000, "s"}, {1'000'000, "ms"}, {1'000, "us"}}};
    for (const auto& [length, unit] : units) {
        if (span.count() != 0 && span.count() % length == 0) return fmt::format("{}{}", span.count() / length, unit);
    }
    return fmt::format("{}ns", span.count());
}

// How an operation is written, and how tightly it binds. Functions bind tightest.
struct notation {
    std::string_view symbol;
    int precedence = 9;
};

template <class Operation>
inline constexpr notation notation_of{Operation::spelling};

// clang-format off
template <> inline constexpr notation notation_of<either>{"||", 1};
template <> inline constexpr notation notation_of<both>{"&&", 2};
template <> inline constexpr notation notation_of<comparison<std::equal_to<>>>{"==", 3};
template <> inline constexpr notation notation_of<comparison<std::not_equal_to<>>>{"!=", 3};
template <> inline constexpr notation notation_of<comparison<std::less<>>>{"<", 4};
template <> inline constexpr notation notation_of<comparison<std::less_equal<>>>{"<=", 4};
template <> inline constexpr notation notation_of<comparison<std::greater<>>>{">", 4};
template <> inline constexpr notation notation_of<comparison<std::greater_equal<>>>{">=", 4};
template <> inline constexpr notation notation_of<arithmetic<std::plus<>>>{"+", 5};
template <> inline constexpr notation notation_of<arithmetic<std::minus<>>>{"-", 5};
template <> inline constexpr notation notation_of<arithmetic<std::multiplies<>>>{"*", 6};
template <> inline constexpr notation notation_of<division<std::divides<>>>{"/", 6};
template <> inline constexpr notation notation_of<division<std::modulus<>>>{"%", 6};
template <> inline constexpr notation notation_of<logical_not>{"!", 7};
template <> inline constexpr notation notation_of<negation>{"-", 7};
template <> inline constexpr notation notation_of<magnitude>{"abs"};
template <> inline constexpr notation notation_of<existence>{"exists"};
template <> inline constexpr notation notation_of<fallback>{"value_or"};
// clang-format on

template <class Expression>
inline constexpr int precedence_of = notation{}.precedence;
template <class Operation, class... Operands>
inline constexpr int precedence_of<operation<Operation, Operands...>> = notation_of<Operation>.precedence;

template <class T>
std::string describe(const constant<T>& given) {
    if constexpr (textual<T>) {
        return fmt::format("\"{}\"", printed(given.value));
    } else {
        return printed(given.value);
    }
}

inline std::string describe(always) { return "true"; }

template <class Self, class Function>
std::string describe(const callable<Self, Function>&) {
    return "<callable>";
}

template <class Name, class Field>
std::string describe(field_read<Name, Field>) {
    return fmt::format("{}[{}]", Name::text.view(), describe(Field{}));
}

template <class Field>
std::string describe(previous_read<Field>) {
    return fmt::format("previous[{}]", describe(Field{}));
}

template <class Name>
std::string describe(count_read<Name>) {
    return fmt::format("count({})", Name::text.view());
}

template <class Name, class Field>
std::string describe(sum_read<Name, Field>) {
    return fmt::format("sum({})", describe(field_read<Name, Field>{}));
}

template <class Name, class Field, bool First>
std::string describe(end_read<Name, Field, First>) {
    return fmt::format("{}({})", First ? "first" : "last", describe(field_read<Name, Field>{}));
}

template <class Name, class Field, class Relation>
std::string describe(extreme_read<Name, Field, Relation>) {
    return fmt::format("{}({})", std::is_same_v<Relation, std::less<>> ? "min" : "max",
                       describe(field_read<Name, Field>{}));
}

// Patterns, spans and views describe themselves.
template <class T>
    requires requires(const T& described) { described.describe(); }
std::string describe(const T& described) {
    return described.describe();
}

// `a, b, c`
template <class... Items>
std::string describe_each(const tuple<Items...>& items) {
    std::string text;
    hana::for_each(items, [&](const auto& item) { text += (text.empty() ? "" : ", ") + describe(item); });
    return text;
}

template <class Operation, class... Operands>
std::string describe(const operation<Operation, Operands...>& whole) {
    constexpr notation written = notation_of<Operation>;
    const auto operand = [&]<class Operand>(const Operand& each, int tightest) {
        return precedence_of<Operand> < tightest ? "(" + describe(each) + ")" : describe(each);
    };
    if constexpr (written.precedence == notation{}.precedence) {
        return fmt::format("{}({})", written.symbol, describe_each(whole.operands));
    } else if constexpr (sizeof...(Operands) == 1) {
        return fmt::format("{}{}", written.symbol, operand(hana::at_c<0>(whole.operands), written.precedence + 1));
    } else {
        return fmt::format("{} {} {}", operand(hana::at_c<0>(whole.operands), written.precedence), written.symbol,
                           operand(hana::at_c<1>(whole.operands), written.precedence + 1));
    }
}

}  // namespace vigil::detail
