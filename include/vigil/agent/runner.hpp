// A kind of agent as the engine sees it: which agent each event and instant is for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>
#include <vigil/agent/claims.hpp>
#include <vigil/agent/stepper.hpp>

namespace vigil::detail::agents {

template <class Kind>
class kind_runner : public runner_base {
    using plan_type = typename Kind::plan_type;
    using id = typename plan_type::id;
    using data = typename plan_type::data;
    using steps = stepper<Kind>;
    using agent = typename steps::agent;

public:
    using events = distinct<joined<types<data>, typename plan_type::waypoints, typename plan_type::replies,
                                   typename steps::pattern_events>>;
    using loadable_events = typename steps::loadable_events;

    kind_runner(Kind given, const lodging& home) : running_(std::move(given), home) {}
    kind_runner(const kind_runner&) = delete;
    kind_runner& operator=(const kind_runner&) = delete;

    const std::string& name() const { return running_.space.name; }

    void on_join(engine_core& core) {
        steps_.on_join(core);
        claims_.stake(core);
    }

    void silence() {
        running_.silenced = true;
        claims_.give_up();
    }

    // Patterns see an event first, so that a wait which it begins does not see it too.
    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        constexpr bool is_watched = has<typename steps::pattern_events, Event>;
        if constexpr (is_watched) {
            steps_.patterns().for_each([&]<class Detector>(Detector& patterns) VIGIL_INLINED {
                if constexpr (has<typename Detector::events, Event>) patterns.on_event(event, core);
            });
        }
        if constexpr (has<typename steps::resident_events, Event>) {
            with_id(event, core, [&](coded<id> its) VIGIL_INLINED {
                if (agent& one = agents_.find(its); steps::is_waiting(one))
                    steps_.take_resident_event(one, event, core);
            });
        }
        if constexpr (has<typename plan_type::waypoints, Event>) continue_agent<is_watched>(event, core);
        if constexpr (has<typename plan_type::replies, Event>) deliver(event, core);
        if constexpr (is_watched) steps_.proceed_with_moved(core);
        if constexpr (std::is_same_v<Event, data>) start(event, core);
    }

    // An agent's own timers go first, so that they win a tie with a detector's.
    void on_instant(engine_core& core) {
        agents_.for_each_due(core.now, [&](agent& one) { steps_.take_instant(one, core); });
        steps_.patterns().on_instant(core);
        steps_.proceed_with_moved(core);
    }

    timestamp next_due() { return sooner(agents_.next_due(), steps_.patterns().next_due()); }
    void load(const auto& event, engine_core& core) { steps_.patterns().load(event, core); }
    void tidy(timestamp now) { steps_.patterns().tidy(now); }

    void reserve(std::size_t agents, std::size_t keys) {
        agents_.reserve(agents);
        steps_.reserve(agents);
        steps_.patterns().reserve(agents, std::max(agents, keys));
    }

    std::size_t pending(timestamp) const { return agents_.size(); }
    std::size_t keys(timestamp) const { return agents_.size(); }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) {
        std::vector<rule_statistics> of_patterns;
        steps_.patterns().list_statistics(now, of_patterns);
        rule_statistics found{name(), agents_.size(), agents_.size(), running_.space.bytes() + agents_.bytes()};
        for (const rule_statistics& each : of_patterns) found.bytes += each.bytes;
        list.push_back(std::move(found));
    }

    void list_pending(engine_core&, std::vector<pending_attempt>& list) const {
        agents_.for_each([&](const agent& one) {
            pending_attempt& listed = list.emplace_back();
            listed.rule = name();
            listed.key = printed(agents_.id_of(one));
            listed.waiting_for = decide_.state_of(one);
            listed.deadline = if_ever(one.life->waiting ? one.due : one.life->deadline);
        });
    }

    // Null if there is no such agent.
    const auto* life_of(const id& wanted) const {
        const agent& found = agents_.find({wanted});
        return found.life ? &*found.life : nullptr;
    }

    template <class Event>
    bool is_alone_in_taking() const {
        return claims_.template is_alone_in<Event>();
    }

    void persist(auto& archive, engine_core& core) {
        const std::string shape =
            fmt::format("agent({}).per({})", stable_name<data>(), archive.shape_of(typename plan_type::id_field{}));
        archive.part(name(), shape, [&] {
            if (archive.restoring()) {
                agents_.clear();
                running_.traces.start_over(core);
            }
            persist_machine(archive);
            persist_agents(archive, steps_.persist_waits(archive, core), core);
        });
    }

private:
    // Its members are settings, unless it says otherwise.
    void persist_machine(auto& archive) {
        if constexpr (requires { running_.machine.persist(archive); }) {
            archive.common(running_.machine);
        } else {
            archive.skip_lists(1);
        }
    }

    void persist_agents(auto& archive, const saved_states& listed, engine_core& core) {
        static_assert(for_type<data, std::is_default_constructible_v<data>>,
                      "an agent's data must have a default constructor to be restored: give it one.");
        const auto each_row = [&](const auto& put) {
            agents_.for_each([&](const agent& one) { put({}, agents_.id_of(one), to_save(one)); });
        };
        const auto add = [&](coded<id> its) -> agent& {
            agent& found = agents_.find(its);
            archive.require(!found.life, "each agent once");
            return agents_.add(found, its, data{});
        };
        const auto describe = [&](agent& one) {
            archive.by_name(one.life->data);
            archive(one.life->deadline, one.life->timeout, one.life->overdue);
            if (archive.restoring())
                running_.template tell<milestone::started>(agents_.id_of(one), core,
                                                           [&] { return printed(one.life->data); });
            steps_.persist_stage(archive, one, listed, core);
        };
        archive.template rows<id>(each_row, add, describe, true);
    }

    // If reading the id throws, that is an error, and the kind does not see the event.
    VIGIL_INLINE void with_id(const auto& event, engine_core& core, const auto& use) {
        core.guard(name(), [&]() VIGIL_INLINED { use(coded<id>{ids_.of(event)}); });
    }

    void start(const data& given, engine_core& core) {
        with_id(given, core, [&](coded<id> its) VIGIL_INLINED {
            agent& found = agents_.find(its);
            if (found.life || agents_.size() >= running_.limits.most_agents || core.now == dawn) [[unlikely]]
                return refuse(its.key, core);
            agent& one = agents_.add(found, its, given);
            running_.template tell<milestone::started>(its.key, core, [&] { return printed(given); });
            timestamp& due = one.life->deadline;
            if (!running_.run("the deadline", its.key, core,
                              [&] { due = option<deadline_tag>(running_.options).due(given, core.now); })) {
                decide_.stop(one, agent_cause::error, core);
            } else if (due <= core.now) {
                decide_.stop(one, agent_cause::deadline, core);
            }
            steps_.proceed(one, core);
        });
    }

    [[gnu::cold, gnu::noinline]] void refuse(const id& wanted, engine_core& core) {
        if (core.now == dawn) {
            running_.report(error_kind::refused, wanted, core,
                            "was not started: the engine has no time yet; call advance_to first, or push the data");
        } else if (life_of(wanted) != nullptr) {
            running_.report(error_kind::refused, wanted, core, "was not started: one with this id is still running");
        } else {
            running_.report(error_kind::attempt_limit, wanted, core,
                            fmt::format("was not started: the limit of {} agents is reached; raise limit(n)",
                                        running_.limits.most_agents));
        }
    }

    template <class Value>
    void deliver(const reply<id, Value>& given, engine_core& core) {
        if (given.kind != running_.checksum) return;
        agent& one = agents_.find({given.agent});
        if (steps::is_waiting(one) && steps_.take_reply(one, given, core)) return steps_.proceed(one, core);
        running_.report_stray(given, short_name<Value>(), given.agent, stray_from(one), core);
    }

    // An event that patterns hear too is no stray just because no waypoint wants it.
    template <bool IsWatched, class Event>
    void continue_agent(const Event& event, engine_core& core) {
        with_id(event, core, [&](coded<id> its) VIGIL_INLINED {
            agent& one = agents_.find(its);
            if (steps::is_waiting(one) && steps_.take_continuation(one, event, core)) return steps_.proceed(one, core);
            if constexpr (!IsWatched) running_.report_stray(event, short_name<Event>(), its.key, stray_from(one), core);
        });
    }

    static stray stray_from(const agent& one) { return one.life ? stray::not_awaited : stray::no_agent; }

    running_kind<Kind> running_;
    claims<joined<types<data>, typename plan_type::waypoints>> claims_;
    typename plan_type::ids ids_;
    population_of<plan_type> agents_{running_.space.pool};
    decider<Kind> decide_{running_, agents_};
    steps steps_{running_, agents_, decide_};
};

}  // namespace vigil::detail::agents
