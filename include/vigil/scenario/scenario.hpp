// scenario<Parameters, State>(name, make_rules), with its constraints and routes. Each method returns a new scenario.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include <vigil/scenario/handle.hpp>

namespace vigil {

struct no_state {};

namespace detail {

template <class Part>
VIGIL_INLINE auto marked(Part&& part) {
    if constexpr (any_rule<Part>) {
        return std::forward<Part>(part).with_action(in_scenario{});
    } else {
        return map_rules(part, [](const auto& stacked) { return stacked.with_action(stoppable{}); });
    }
}

// Every rule gets a copy of a scenario's callback, so one that cannot be copied is shared.
template <class Function>
auto copyable(Function function) {
    if constexpr (std::copy_constructible<Function>) {
        return function;
    } else if constexpr (is_kind<Function, emitter>) {
        return emitting(copyable(std::move(function.function)));
    } else {
        return [shared = std::make_shared<Function>(std::move(function))](const auto& found) -> decltype(auto) {
            return std::invoke(*shared, found);
        };
    }
}

template <class Made>
VIGIL_INLINE auto as_part_list(Made&& made) {
    if constexpr (is_std_tuple<Made>) {
        return std::apply([](auto&... parts) { return list_of_parts(marked(std::move(parts))...); }, made);
    } else {
        return list_of_parts(marked(std::forward<Made>(made)));
    }
}

template <class Part>
concept editable = requires(runner_of<Part>& runner, Part part, engine_core& core) {
    runner.template adapt_to<revision::edit>(part, core);
};

template <class Parts>
inline constexpr bool can_be_edited = false;
template <editable... Parts>
inline constexpr bool can_be_edited<part_list<Parts...>> = true;

template <class Route>
using event_of = types<typename Route::event>;

// `Make` turns (const Parameters&, State&) into a part_list. `Checks` are the constraints and the routes.
template <class Parameters, class State, class Make, class... Checks>
struct [[nodiscard]] basic_scenario {
    using parameters = Parameters;
    using state = State;
    using parts = std::invoke_result_t<const Make&, const Parameters&, State&>;
    using routes = joined<types_if<is_kind<Checks, basic_route>, Checks>...>;
    using runner = running_scenario<basic_scenario, routes>;
    using handle = scenario_handle<basic_scenario>;

    static_assert(can_be_edited<parts>, "a scenario holds rules and stacks: give any other part to the engine itself.");

    std::string name;
    Make make;
    tuple<Checks...> checks;
    std::vector<std::pair<std::string, Parameters>> at_start;

    template <expression Condition>
    auto require(Condition condition) const {
        return with_check(constraint<Condition>{std::move(condition)});
    }

    template <std::predicate<const Parameters&> Predicate>
    auto require(Predicate is_met, std::string otherwise) const {
        return with_check(worded_constraint<Predicate>{std::move(is_met), std::move(otherwise)});
    }

    // An event of this type concerns only the instances in which one of these parameters equals the field.
    template <class Name, class Field, auto... Members>
    auto route(field_read<Name, Field>, parameter_read<Members>...) const {
        using event = typename Name::event;
        static_assert(sizeof...(Members) > 0, "route needs parameters: write route(tick[symbol], param<&P::symbol>).");
        static_assert(for_type<event, !has<flat_map<routes, event_of>, event>>,
                      "an event type has one route: name all its parameters in one route(field, a, b).");
        return with_check(basic_route<event, Field, parameter_read<Members>...>{});
    }

    // An instance that every engine starts with.
    basic_scenario with_instance(std::string called, Parameters values = {}) const {
        basic_scenario copy = *this;
        copy.at_start.emplace_back(std::move(called), std::move(values));
        return copy;
    }

    // One more callback for the matches of all its rules, in all instances.
    auto then(auto function) const {
        return mapped([each = copyable(std::move(function))](const parts& made) { return made.then(each); });
    }

    auto with_rules(auto change) const {
        return mapped([change](const parts& made) { return made.with_rules(change); });
    }

    // What is wrong with these parameters; empty if nothing is.
    std::string complaint(const Parameters& values) const {
        std::string all;
        hana::for_each(checks, [&](const auto& check) {
            if (const std::string found = check.complaint(values); !found.empty())
                (all += all.empty() ? "" : "; ") += found;
        });
        return all;
    }

private:
    template <class Check>
    auto with_check(Check check) const {
        return basic_scenario<Parameters, State, Make, Checks..., Check>{
            name, make, hana::concat(checks, hana::make_basic_tuple(std::move(check))), at_start};
    }

    auto mapped(const auto& change) const {
        auto changed = [inner = make, change](const Parameters& values, State& own) {
            return change(inner(values, own));
        };
        return basic_scenario<Parameters, State, decltype(changed), Checks...>{name, std::move(changed), checks,
                                                                               at_start};
    }
};

}  // namespace detail

// `make_rules` takes (const Parameters&) or (const Parameters&, State&), and returns a rule, a stack or a std::tuple of
// them. It is called as an instance is created and at each edit, and its rules may refer to both arguments.
template <std::semiregular Parameters, std::default_initializable State = no_state, class Function>
auto scenario(std::string name, Function make_rules) {
    constexpr bool takes_state = std::is_invocable_v<const Function&, const Parameters&, State&>;
    static_assert(takes_state || std::is_invocable_v<const Function&, const Parameters&>,
                  "a scenario needs a function that makes its rules: write [](const Parameters& p, State& state) { "
                  "return rule(...); }.");
    auto make = [make_rules](const Parameters& values, [[maybe_unused]] State& own) {
        if constexpr (takes_state) {
            return detail::as_part_list(make_rules(values, own));
        } else {
            return detail::as_part_list(make_rules(values));
        }
    };
    return detail::basic_scenario<Parameters, State, decltype(make)>{std::move(name), std::move(make), {}, {}};
}

}  // namespace vigil
