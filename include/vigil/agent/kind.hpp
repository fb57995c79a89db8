// agent<Data>(name, machine): a kind of agent, with its id, deadline, services and actions. Each method returns a new
// one.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vigil/agent/plan.hpp>
#include <vigil/agent/witness.hpp>

namespace vigil {
namespace detail::agents {

template <class Kind>
class kind_runner;
template <class Kind>
class kind_handle;

struct kind_limits {
    std::chrono::nanoseconds grace = std::chrono::minutes{1};
    std::size_t most_agents = std::size_t{1} << 24U;
};

template <class Data, class Machine, class... Options>
struct [[nodiscard]] kind {
    using plan_type = kind_plan<Data, Machine, Options...>;
    using runner = kind_runner<kind>;
    using handle = kind_handle<kind>;

    std::string name;
    Machine machine;
    tuple<Options...> options;
    kind_limits limits;

    template <class Field>
    auto per(Field) const {
        static_assert(any_field<Field> && !has_option<id_tag, tuple<Options...>>,
                      "an agent has one id: call per once, with a field<&Data::member, ...>.");
        return with(id_option<Field>{});
    }

    // These events of a pattern have no id, and reach every agent that waits for them.
    template <class... Events>
    auto broadcast() const {
        return with(broadcast_option<Events...>{});
    }

    template <class When>
    auto deadline(When when) const {
        static_assert(!has_option<deadline_tag, tuple<Options...>>,
                      "an agent has one deadline: keep the one that you mean.");
        if constexpr (is_duration<When>) fixed_span{to_nanoseconds(when)}.validate(validator{name}, "deadline");
        return with(deadline_option<When>{{}, std::move(when)});
    }

    // How long an agent may go on cleaning up after its deadline.
    template <class Rep, class Period>
    kind grace(std::chrono::duration<Rep, Period> span) const {
        fixed_span{to_nanoseconds(span)}.validate(validator{name}, "grace");
        return {name, machine, options, {to_nanoseconds(span), limits.most_agents}};
    }

    kind limit(std::integral auto agents) const {
        validator{name}.require(agents > 0, "limit", "needs a positive count");
        return {name, machine, options, {limits.grace, static_cast<std::size_t>(agents)}};
    }

    // Its parameters say which request it serves, and whether it answers later.
    template <class Function>
    auto service(Function function) const {
        using added = agents::service<Function>;
        static_assert(!has_option<serves<typename added::request_type>, tuple<Options...>>,
                      "a type of request has one service: keep the one that you mean.");
        return with(added{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto before_call(Function function) const {
        return with(hook<on_the_way_out, Function>{callback{std::move(function)}});
    }

    template <class Function>
    auto after_call(Function function) const {
        return with(hook<on_the_way_back, Function>{callback{std::move(function)}});
    }

    template <class Function>
    auto on_stray(Function function) const {
        return with(stray_option<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto then(Function function) const {
        return with(then_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto otherwise(Function function) const {
        return with(otherwise_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto emit(Function function) const {
        return then(emitting(std::move(function)));
    }

    // For the test kit, which lists every end and traces every agent.
    auto also_calling(const auto& function) const { return then(function).otherwise(function); }

    auto with_rules(const auto& change) const {
        auto changed = change(witness_rule<typename plan_type::id>(name));
        return with(witness_option<decltype(changed)>{std::move(changed)});
    }

private:
    template <class Option>
    kind<Data, Machine, Options..., Option> with(Option added) const {
        return {name, machine, hana::concat(options, hana::make_basic_tuple(std::move(added))), limits};
    }
};

}  // namespace detail::agents

// Each event of the type `Data` starts an agent, which keeps a copy of it and takes the machine's steps.
template <std::copy_constructible Data, std::copy_constructible Machine>
auto agent(std::string name, Machine machine) {
    static_assert(detail::for_type<Machine, detail::agents::declares_next<Machine>>,
                  "a machine lists its states: declare `using next = states<First, ...>::ending_in<Result>;` in it.");
    return detail::agents::kind<Data, Machine>{std::move(name), std::move(machine), {}, {}};
}

}  // namespace vigil
