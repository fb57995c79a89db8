// Runs the steps that decide, and carries that out: the agent is given its next state, or ends.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vigil/agent/population.hpp>
#include <vigil/agent/running_kind.hpp>

namespace vigil::detail::agents {

// Calls visit(alternative) for the one that is held. Unlike std::visit it is always inlined.
template <class... Alternatives>
VIGIL_INLINE void with_held(std::variant<Alternatives...>& held, const auto& visit) {
    static_cast<void>(
        ((std::holds_alternative<Alternatives>(held) && (visit(*std::get_if<Alternatives>(&held)), true)) || ...));
}

template <class Plan>
using population_of = population<typename Plan::id, life<typename Plan::data, typename Plan::stages>, Plan::durations>;

template <class Kind>
class decider {
    using plan_type = typename Kind::plan_type;
    using id = typename plan_type::id;
    using data = typename plan_type::data;
    using next = typename plan_type::next;
    using agent = typename population_of<plan_type>::agent;

public:
    decider(running_kind<Kind>& running, population_of<plan_type>& members) : running_(running), agents_(members) {}

    static std::string_view state_of(const agent& one) { return next::state_names[one.life->stage.index()]; }

    // Runs a step, and does what it decides.
    void follow(agent& one, engine_core& core, const auto& step) {
        static_assert(std::is_convertible_v<decltype(step()), next>,
                      "a step returns what to do next: give it the return type `next`, and return go_to(state), "
                      "finish(result) or fail(error).");
        one.life->waiting = false;
        std::optional<next> decided;
        if (!running_.run("a step", id_of(one), core, [&] { decided.emplace(step()); })) [[unlikely]]
            return stop(one, agent_cause::error, core);
        with_held(decided->choice, [&](auto& chosen) VIGIL_INLINED { carry_out(one, chosen, core); });
    }

    template <class State, class... Given>
    void resume(agent& one, State& state, engine_core& core, Given&&... given) {
        constexpr bool fits =
            requires { running_.machine.resume(one.life->data, state, std::forward<Given>(given)...); };
        static_assert(for_type<State, fits>,
                      "this state waits, so the machine needs resume(Data&, State&, ...), taking a std::optional for "
                      "each reply of a call, the event of a waypoint, or the match of a pattern.");
        if constexpr (fits) {
            follow(one, core,
                   [&] { return running_.machine.resume(one.life->data, state, std::forward<Given>(given)...); });
        }
    }

    // After a wait that came to nothing.
    void go_without(agent& one, auto& state, agent_cause why, engine_core& core) {
        if constexpr (requires { running_.machine.otherwise(one.life->data, state); }) {
            follow(one, core, [&] { return running_.machine.otherwise(one.life->data, state); });
        } else {
            stop(one, why, core);
        }
    }

    template <class State, class Scope, class Host>
    void go_without(agent& one, State& state, const failure<Scope, Host>& attempt, engine_core& core) {
        if constexpr (requires { running_.machine.otherwise(one.life->data, state, attempt); }) {
            follow(one, core, [&] { return running_.machine.otherwise(one.life->data, state, attempt); });
        } else {
            go_without(one, state, as_agent_cause(attempt.cause()), core);
        }
    }

    // At the deadline, and again at the end of the grace.
    template <class State>
    void clean_up(agent& one, [[maybe_unused]] State& state, engine_core& core) {
        if constexpr (plan_type::template cleans_up<State>) {
            const auto step = [&] { return running_.machine.on_deadline(one.life->data, state); };
            if (!std::exchange(one.life->overdue, true)) {
                if constexpr (std::is_void_v<decltype(step())>) {
                    running_.run("a step", id_of(one), core, step);
                } else {
                    one.life->deadline = later_by(core.now, running_.limits.grace);
                    return follow(one, core, step);
                }
            }
        }
        stop(one, agent_cause::deadline, core);
    }

    [[gnu::noinline]] void stop(agent& one, agent_cause why, engine_core& core,
                                const typename next::error_type* error = nullptr) {
        running_.report_end(failed<id, data, typename next::error_type>{ending_of(one, core), why, error}, core);
        agents_.end(one);
    }

    [[gnu::cold, gnu::noinline]] void cut_loop(agent& one, engine_core& core) {
        running_.report(error_kind::chain_limit, id_of(one), core,
                        fmt::format("went through more than {} states at one instant, and was stopped in {}; look for "
                                    "steps that go to each other, or raise max_chain_depth",
                                    core.depth_limit, state_of(one)));
        stop(one, agent_cause::error, core);
    }

private:
    static const id& id_of(const agent& one) { return population_of<plan_type>::id_of(one); }

    ending<id, data> ending_of(const agent& one, const engine_core& core) const {
        return {running_.space.name, core.now, id_of(one), one.life->data, state_of(one)};
    }

    template <class State>
    VIGIL_INLINE static void carry_out(agent& one, going<State>& chosen, engine_core&) {
        one.life->stage.template emplace<typename plan_type::template stage_of<State>>(std::move(chosen.state));
    }
    void carry_out(agent& one, finishing<typename next::result_type>& chosen, engine_core& core) {
        running_.report_end(finished{ending_of(one, core), chosen.result}, core);
        agents_.end(one);
    }
    void carry_out(agent& one, failing<typename next::error_type>& chosen, engine_core& core) {
        stop(one, agent_cause::gave_up, core, &chosen.error);
    }

    running_kind<Kind>& running_;
    population_of<plan_type>& agents_;
};

}  // namespace vigil::detail::agents
