// Why a condition turned an event down, with the values that decided it, and how near the event came.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vigil/condition/analysis.hpp>
#include <vigil/condition/describe.hpp>

namespace vigil::detail {

struct shortfall {
    bool missed = false;
    double distance = 0;
    std::string reason{};  // only if it is asked for in words, which cost far more than the rest
};

// Prices keep their cents, and the noise in the last bits of a product goes.
template <class T>
std::string shown(const T& value) {
    if constexpr (is_optional<T>) {
        return value ? shown(*value) : "unknown";
    } else if constexpr (std::is_floating_point_v<T>) {
        const std::string cents = fmt::format("{:.2f}", value);
        const std::string digits = fmt::format("{:.12g}", value);
        return digits.size() <= cents.size() && std::abs(value) < 1e12 && digits.find('e') == digits.npos ? cents
                                                                                                          : digits;
    } else {
        return printed(value);
    }
}

// From 0 for values that are all but equal to 1 for those that are nothing alike.
template <class A, class B>
double gap_between(const A& a, const B& b) {
    if constexpr (number<known_type<A>> && number<known_type<B>>) {
        if (!is_known(a) || !is_known(b)) return 1;
        const auto x = static_cast<double>(known(a));
        const auto y = static_cast<double>(known(b));
        const double gap = x == y ? 0 : std::abs(x - y) / (std::abs(x) + std::abs(y));
        return std::isnan(gap) ? 1 : gap;
    } else {
        return 1;
    }
}

template <class Expression>
inline constexpr bool calls_out = []<class... Leaves>(types<Leaves...>*) {
    return (requires { &Leaves::function; } || ...);
}(static_cast<typename Expression::leaves*>(nullptr));

template <class Condition>
shortfall shortfall_of(const Condition& condition, const auto& reading, bool in_words) {
    const auto value = condition.eval(reading);
    if (is_true(value)) return {};
    if (!in_words) return {true, 1};
    return {true, 1, fmt::format("{} is {}", describe(condition), is_known(value) ? "false" : "unknown")};
}

template <class Relation, class Left, class Right, class Reading>
shortfall shortfall_of(const operation<comparison<Relation>, Left, Right>& condition, const Reading& reading,
                       bool in_words) {
    if (is_true(condition.eval(reading))) return {};
    const auto explain = [&](const auto& tested, std::string_view relation, const auto& wanted) {
        const auto found = tested.eval(reading);
        const auto needed = wanted.eval(reading);
        const double distance = std::is_same_v<Relation, std::not_equal_to<>> ? 1 : gap_between(found, needed);
        if (!in_words) return shortfall{true, distance};
        const std::string bar = is_known(needed) ? shown(needed) : describe(wanted) + ", which is unknown";
        return shortfall{true, distance,
                         fmt::format("{} = {}, needed {} {}", describe(tested), shown(found), relation, bar)};
    };
    std::string relation{notation_of<comparison<Relation>>.symbol};
    constexpr inputs left = Left::template needs<typename Reading::own>;
    constexpr inputs right = Right::template needs<typename Reading::own>;
    if constexpr (!left.candidate && (right.candidate || (right.views && !left.views))) {
        if (relation[0] == '<' || relation[0] == '>') relation[0] = relation[0] == '<' ? '>' : '<';
        return explain(hana::at_c<1>(condition.operands), relation, hana::at_c<0>(condition.operands));
    } else {
        return explain(hana::at_c<0>(condition.operands), relation, hana::at_c<1>(condition.operands));
    }
}

template <bool IsEither, class Left, class Right>
shortfall shortfall_of(const operation<connective<IsEither>, Left, Right>& condition, const auto& reading,
                       bool in_words) {
    shortfall left = shortfall_of(hana::at_c<0>(condition.operands), reading, in_words);
    if (IsEither && !left.missed) return {};
    // A callable on the right may count on the left being true.
    if (!IsEither && left.missed && calls_out<Right>) return left;
    shortfall right = shortfall_of(hana::at_c<1>(condition.operands), reading, in_words);
    if (!right.missed) return IsEither ? right : left;
    if (!left.missed) return right;
    left.distance = IsEither ? std::min(left.distance, right.distance) : left.distance + right.distance;
    if (in_words) (left.reason += IsEither ? "; or " : "; and ") += right.reason;
    return left;
}

}  // namespace vigil::detail
