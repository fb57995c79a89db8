// instance_of(scenario, parameters): an interest in the matches of an instance that is made for the subscriber.
#pragma once

#include <string>
#include <utility>
#include <vector>
#include <vigil/rule/rule.hpp>
#include <vigil/scenario/command.hpp>
#include <vigil/subscription/book.hpp>

namespace vigil {
namespace detail::pubsub {

// Whether a rule, or any rule in a list or a stack, has this action.
template <class Parts, class Action>
inline constexpr bool has_action = false;
template <any_rule Rule, class Action>
inline constexpr bool has_action<Rule, Action> = has<typename Rule::action_types, Action>;
template <template <class...> class Group, class... Parts, class Action>
inline constexpr bool has_action<Group<Parts...>, Action> = (has_action<Parts, Action> || ...);

}  // namespace detail::pubsub

template <class Scenario>
struct [[nodiscard]] instance_interest {
    using command = instance_command<typename Scenario::parameters>;

    std::string scenario;
    typename Scenario::parameters parameters;

    detail::pubsub::leased_instance ask_to_create(std::string name, std::vector<rank_criterion> ranking,
                                                  detail::engine_core& core) const {
        core.post(command{core.now, instance_action::create, name, parameters, scenario});
        return {std::move(name), scenario, &detail::ask_to_remove<typename Scenario::parameters>, std::move(ranking)};
    }
};

// Throws `error` if the parameters break a constraint.
template <class Scenario>
instance_interest<Scenario> instance_of(const Scenario& of, typename Scenario::parameters parameters = {}) {
    if (const std::string problem = of.complaint(parameters); !problem.empty())
        detail::raise(error{error_kind::refused, of.name, problem});
    return {of.name, std::move(parameters)};
}

}  // namespace vigil
