// Why a condition turned an event down, with the values that decided it, and how near the event came.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vigil/condition/analysis.hpp>
#include <vigil/condition/describe.hpp>

namespace vigil::detail {

struct shortfall {
    std::string reason;  // empty if the condition holds
    double distance = 0;

    void add(const shortfall& other, std::string_view joint) {
        if (!reason.empty() && !other.reason.empty()) reason += joint;
        reason += other.reason;
        distance += other.distance;
    }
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
shortfall shortfall_of(const Condition& condition, const auto& reading) {
    const auto value = condition.eval(reading);
    if (is_true(value)) return {};
    return {fmt::format("{} is {}", describe(condition), is_known(value) ? "false" : "unknown"), 1};
}

template <class Relation, class Left, class Right, class Reading>
shortfall shortfall_of(const operation<comparison<Relation>, Left, Right>& condition, const Reading& reading) {
    if (is_true(condition.eval(reading))) return {};
    const auto explain = [&](const auto& tested, std::string_view relation, const auto& wanted) {
        const auto found = tested.eval(reading);
        const auto needed = wanted.eval(reading);
        const double distance = std::is_same_v<Relation, std::not_equal_to<>> ? 1 : gap_between(found, needed);
        const std::string bar = is_known(needed) ? shown(needed) : describe(wanted) + ", which is unknown";
        return shortfall{fmt::format("{} = {}, needed {} {}", describe(tested), shown(found), relation, bar), distance};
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
shortfall shortfall_of(const operation<connective<IsEither>, Left, Right>& condition, const auto& reading) {
    shortfall left = shortfall_of(hana::at_c<0>(condition.operands), reading);
    if (IsEither && left.reason.empty()) return {};
    // A callable on the right may count on the left being true.
    if (!IsEither && !left.reason.empty() && calls_out<Right>) return left;
    const shortfall right = shortfall_of(hana::at_c<1>(condition.operands), reading);
    if (IsEither && right.reason.empty()) return {};
    const double nearer = std::min(left.distance, right.distance);
    left.add(right, IsEither ? "; or " : "; and ");
    if (IsEither) left.distance = nearer;
    return left;
}

}  // namespace vigil::detail
