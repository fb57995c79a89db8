// Takes one agent through its states: enters each, and begins and ends its wait.
//
// A step's decision is taken at once, but the state that it chose is entered only by proceed(). So a step can run
// inside a detector's callback, while the next wait begins after that detector has finished with its input.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/agent/decider.hpp>
#include <vigil/agent/pattern_wait.hpp>
#include <vigil/agent/switchboard.hpp>
#include <vigil/engine/composite.hpp>

namespace vigil::detail::agents {

template <class Kind, class States = typename Kind::plan_type::state_types>
class stepper;

template <class Kind, class... States>
class stepper<Kind, types<States...>> {
    using plan_type = typename Kind::plan_type;
    using id = typename plan_type::id;
    using data = typename plan_type::data;

    template <class State>
    using entry = typename plan_type::template entry<State>;
    template <class State>
    using stage_of = typename plan_type::template stage_of<State>;
    template <class State>
    using wait_in = pattern_wait<plan_type, stepper, State>;

    struct pattern_waits : composite<pattern_waits>, wait_in<States>... {
        pattern_waits(running_kind<Kind>& running, stepper* owner)
            : wait_in<States>(running.space, running.machine, owner)... {}

        VIGIL_INLINE void for_each(const auto& visit) { (wait_in<States>::with_detector(visit), ...); }
    };

public:
    using agent = typename population_of<plan_type>::agent;
    using resident_events = distinct<joined<typename wait_in<States>::resident_events...>>;
    using pattern_events = distinct<joined<resident_events, typename wait_in<States>::indexed_events...>>;
    using loadable_events = distinct<joined<typename wait_in<States>::loadable_events...>>;

    stepper(running_kind<Kind>& running, population_of<plan_type>& members, decider<Kind>& decide)
        : running_(running), agents_(members), decide_(decide), services_(running), patterns_(running, this) {}

    void on_join(engine_core& core) {
        services_.on_join(core);
        patterns_.on_join(core);
    }

    static bool is_waiting(const agent& one) { return one.life && one.life->waiting; }

    pattern_waits& patterns() { return patterns_; }

    // Enters states until the agent waits or has ended.
    void proceed(agent& one, engine_core& core) {
        for (std::size_t entered = 0; one.life && !one.life->waiting; ++entered) {
            if (entered > core.depth_limit) [[unlikely]] {
                decide_.cut_loop(one, core);
            } else {
                with_held(one.life->stage, [&](auto& at) VIGIL_INLINED { enter_state(one, at, core); });
            }
        }
        if (!one.life) agents_.forget(one);
    }

    // The same for each agent that a timer or a pattern has moved.
    VIGIL_INLINE void proceed_with_moved(engine_core& core) {
        if (moved_.empty()) return;
        for (agent* each : moved_) proceed(*each, core);
        moved_.clear();
    }

    // Returns whether the agent was waiting for it.
    template <class Value>
    bool take_reply(agent& one, const reply<id, Value>& given, engine_core& core) {
        bool taken = false;
        with_held(one.life->stage, [&]<class State, class Progress>(stage<State, Progress>& at) VIGIL_INLINED {
            if constexpr (is_call<entry<State>>) {
                taken = services_.take(given, at.progress, core);
                if (taken && at.progress.awaited == 0) resume_after_call(one, at, core);
            }
        });
        return taken;
    }

    // Returns whether the agent was waiting at its waypoint.
    template <class Event>
    bool take_continuation(agent& one, const Event& event, engine_core& core) {
        bool taken = false;
        with_held(one.life->stage, [&]<class State, class Progress>(stage<State, Progress>& at) VIGIL_INLINED {
            if constexpr (std::is_same_v<entry<State>, at_waypoint<Event>>) {
                decide_.resume(one, at.state, core, event);
                taken = true;
            }
        });
        return taken;
    }

    template <class Event>
    VIGIL_INLINE void take_resident_event(agent& one, const Event& event, engine_core& core) {
        with_held(one.life->stage, [&]<class State, class Progress>(stage<State, Progress>& at) VIGIL_INLINED {
            if constexpr (has<typename wait_in<State>::resident_events, Event>) show(one, at, event, core);
        });
    }

    // The deadline wins a tie with the time-out, and that wins one with the pattern, as `within` does.
    [[gnu::noinline]] void take_instant(agent& one, engine_core& core) {
        with_held(one.life->stage, [&]<class State, class Progress>(stage<State, Progress>& at) {
            if constexpr (wait_in<State>::resides) {
                if (sooner(one.life->deadline, one.life->timeout) > core.now) return show(one, at, instant{}, core);
            }
            one.life->deadline <= core.now ? pass_deadline(one, at, core) : time_out(one, at, core);
            moved_.push_back(&one);
        });
    }

    template <class State>
    void on_matched(const auto& found, engine_core& core) {
        agent& one = agents_.find({found.key()});
        if (!waits_in<State>(one)) [[unlikely]]
            return;  // only a snapshot that contradicts itself has such an attempt
        decide_.resume(one, state_in<State>(one), core, found);
        note_moved(one);
    }

    template <class State, class Failure>
    void on_unmatched(const Failure& attempt, engine_core& core) {
        agent& one = agents_.find({attempt.key()});
        if (!waits_in<State>(one)) return;  // its deadline has called the wait off
        const cause why = one.life->timeout <= core.now ? cause::timed_out : attempt.cause();
        const Failure shown{attempt.bound(), attempt.host(), why, attempt.waiting_for()};
        decide_.go_without(one, state_in<State>(one), shown, core);
        note_moved(one);
    }

    void reserve(std::size_t agents) { moved_.reserve(agents); }

    // Three lists: the numbering of requests, the states, and what their patterns hold.
    saved_states persist_waits(auto& archive, engine_core& core) {
        services_.persist(archive);
        saved_states listed;
        (listed.add(stable_name<States>(), wait_of<States>().shape(archive)), ...);
        listed.persist(archive);
        const auto persist_wait = [&](std::size_t place) {
            with_state(place, [&]<class State> { wait_of<State>().persist_lists(archive, core); });
        };
        const auto describe = [&](std::size_t place) {
            persist_wait(listed.persist_one(archive, place, [&](const std::string& change) {
                archive.note_dropped("the views of " + change);
                archive.skip_rest();
            }));
        };
        const auto save = [&] {
            for_each_type<types<States...>>([&]<class State> {
                if constexpr (is_watch<entry<State>>)
                    archive.row({}, [&] { describe(index_in<types<States...>, State>); });
            });
        };
        for (std::size_t place = 0; archive.restoring() && place < sizeof...(States); ++place)
            archive.as_unsaved([&] { persist_wait(place); });
        archive.list(true, save, [&] { describe(0); });
        return listed;
    }

    // Between inputs every agent waits.
    void persist_stage(auto& archive, agent& one, const saved_states& listed, engine_core& core) {
        const auto refuse = [&](const std::string& change) {
            archive.cannot_save(fmt::format("agent {} is in {}", printed(id_of(one)), change));
        };
        with_state(listed.persist_one(archive, one.life->stage.index(), refuse), [&]<class State> {
            archive.require(any_wait<entry<State>>, "a state that waits");
            if constexpr (any_wait<entry<State>>) {
                static_assert(for_type<State, std::is_default_constructible_v<State>>,
                              "a state that waits must have a default constructor to be restored: give it one.");
                if (archive.restoring()) one.life->stage.template emplace<stage_of<State>>();
                auto& at = *std::get_if<stage_of<State>>(&one.life->stage);
                archive.by_name(at.state);
                archive.draw_on(running_.space.pool);
                archive(at.progress);
                if (!archive.restoring()) return;
                one.life->waiting = true;
                set_timer(one, at, core);
                running_.template tell<milestone::entered>(id_of(one), core, short_name<State>);
            }
        });
    }

private:
    // Does nothing if the place is past the last.
    static void with_state(std::size_t place, const auto& use) {
        std::size_t each = 0;
        ((each++ == place ? use.template operator()<States>() : void()), ...);
    }

    template <class State>
    static bool waits_in(const agent& one) {
        return is_waiting(one) && std::holds_alternative<stage_of<State>>(one.life->stage);
    }

    static const id& id_of(const agent& one) { return population_of<plan_type>::id_of(one); }

    template <class State>
    wait_in<State>& wait_of() {
        return patterns_;
    }

    template <class State>
    static State& state_in(agent& one) {
        return std::get_if<stage_of<State>>(&one.life->stage)->state;
    }

    template <class State, class Progress>
    void enter_state(agent& one, stage<State, Progress>& at, engine_core& core) {
        running_.template tell<milestone::entered>(id_of(one), core, short_name<State>);
        const auto step = [&] { return enter(running_.machine, one.life->data, at.state, core.now); };
        if constexpr (!any_wait<entry<State>>) {
            decide_.follow(one, core, step);
        } else {
            std::optional<entry<State>> wanted;
            if (!running_.run("a step", id_of(one), core, [&] { wanted.emplace(step()); })) [[unlikely]]
                return decide_.stop(one, agent_cause::error, core);
            one.life->waiting = true;
            one.life->timeout = wanted->timeout_from(core.now);
            begin_wait(one, at, *wanted, core);
            if (is_waiting(one)) one.life->timeout > core.now ? set_timer(one, at, core) : time_out(one, at, core);
        }
    }

    template <class State, class Progress>
    VIGIL_INLINE void set_timer(agent& one, [[maybe_unused]] stage<State, Progress>& at, engine_core& core) {
        timestamp due = one.life->timeout;
        if constexpr (wait_in<State>::resides)
            due = sooner(due, wait_of<State>().due_of(id_of(one), at.progress, core));
        agents_.wake_by(one, due, core);
    }

    template <class State, class Progress>
    VIGIL_INLINE void show(agent& one, stage<State, Progress>& at, const auto& input, engine_core& core) {
        wait_of<State>().show(input, id_of(one), at.progress, core);
        if (is_waiting(one)) set_timer(one, at, core);
    }

    template <class Event>
    static void begin_wait(agent&, auto&, at_waypoint<Event>&, engine_core&) {}

    template <class State, class Progress, auto Source>
    void begin_wait(agent& one, stage<State, Progress>& at, watching<Source>&, engine_core& core) {
        attending_ = true;
        const wait_begins<id, data, State> beginning{{&id_of(one)}, &one.life->data, &at.state};
        const bool opened = wait_of<State>().begin(beginning, at.progress, core);
        attending_ = false;
        if (!opened && is_waiting(one)) decide_.stop(one, agent_cause::error, core);  // the rule has said why
    }

    template <class... Requests>
    void begin_wait(agent& one, auto& at, calling<Requests...>& wanted, engine_core& core) {
        services_.ask_all(wanted.requests, id_of(one), at.progress, core);
        if (at.progress.awaited == 0) resume_after_call(one, at, core);
    }

    void resume_after_call(agent& one, auto& at, engine_core& core) {
        hana::unpack(at.progress.replies,
                     [&](auto&... replies) { decide_.resume(one, at.state, core, std::move(replies)...); });
    }

    template <class State, class Progress>
    [[gnu::noinline]] void time_out(agent& one, stage<State, Progress>& at, engine_core& core) {
        if constexpr (is_call<entry<State>>) {
            resume_after_call(one, at, core);
        } else if constexpr (is_watch<entry<State>>) {
            end_pattern(one, at, core);  // its attempt fails, and on_unmatched can show what that had bound
            if (is_waiting(one)) decide_.go_without(one, at.state, agent_cause::timed_out, core);  // it had none
        } else if constexpr (any_wait<entry<State>>) {
            decide_.go_without(one, at.state, agent_cause::timed_out, core);
        }
    }

    template <class State, class Progress>
    void pass_deadline(agent& one, stage<State, Progress>& at, engine_core& core) {
        one.life->waiting = false;
        if constexpr (is_watch<entry<State>>) end_pattern(one, at, core);
        decide_.clean_up(one, at.state, core);
    }

    template <class State, class Progress>
    void end_pattern(agent& one, stage<State, Progress>& at, engine_core& core) {
        attending_ = true;
        wait_of<State>().end(id_of(one), at.progress, core);
        attending_ = false;
    }

    void note_moved(agent& one) {
        if (!attending_) moved_.push_back(&one);
    }

    running_kind<Kind>& running_;
    population_of<plan_type>& agents_;
    decider<Kind>& decide_;
    switchboard<Kind> services_;
    pattern_waits patterns_;
    std::vector<agent*> moved_;
    bool attending_ = false;  // a detector is being told of one agent, with which the caller will proceed
};

}  // namespace vigil::detail::agents
