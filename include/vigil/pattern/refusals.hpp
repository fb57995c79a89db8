// What people write on a pattern that patterns do not have. Each is declared only to say what to write instead.
#pragma once

#include <vigil/core/label.hpp>

namespace vigil::detail {

template <class Count>
constexpr auto refuse_count(Count) {
    static_assert(for_type<Count, false>,
                  "a count of rounds goes directly after repeat(...): write repeat(b).times(3), or at_least(3).");
}

struct pattern_refusals {
    template <class Other>
    constexpr auto operator&&(const Other& other) const {
        static_assert(for_type<Other, false>,
                      "&& joins conditions, not steps: write sequence(a, b), or all_of(a, b) for any order.");
        return other;
    }

    template <class Other>
    constexpr auto operator||(const Other& other) const {
        static_assert(for_type<Other, false>, "|| joins conditions, not steps: write any_of(a, b).");
        return other;
    }

    template <class Other>
    constexpr auto operator>>(const Other& other) const {
        static_assert(for_type<Other, false>, ">> does not join steps: write sequence(a, b).");
        return other;
    }

    template <class Nothing = void>
    constexpr auto operator!() const {
        static_assert(for_type<Nothing, false>,
                      "! negates a condition, not a step: write not_within(d, b), or put unless(b) on a step.");
    }

    template <class Test>
    constexpr auto where(const Test&) const {
        static_assert(for_type<Test, false>, "where goes directly on an event: write b.where(condition).within(d).");
    }

    constexpr auto times(auto count) const { refuse_count(count); }
    constexpr auto at_least(auto count) const { refuse_count(count); }
    constexpr auto at_most(auto count) const { refuse_count(count); }

    template <class First, class... Others>
    constexpr auto per(const First&, const Others&...) const {
        refuse_rule_method<First>();
    }

    template <class Nothing = void>
    constexpr auto global() const {
        refuse_rule_method<Nothing>();
    }

    template <class Function>
    constexpr auto then(const Function&) const {
        refuse_rule_method<Function>();
    }

private:
    template <class Argument>
    static constexpr auto refuse_rule_method() {
        static_assert(
            for_type<Argument, false>,
            "per, global and then belong to a rule: write rule(\"name\", pattern).per(key).then(fn), with the steps "
            "in one sequence(a, b).");
    }
};

}  // namespace vigil::detail
