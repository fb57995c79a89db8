// The agents of one kind, each filed under its id, its deadline and the time-out of its wait.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/engine/candidates.hpp>
#include <vigil/engine/timer_queue.hpp>

namespace vigil::detail::agents {

// All that an agent is, apart from its id and the attempts of a pattern that it waits for.
template <class Data, class Stages>
struct life {
    life(const Data& given, std::uint64_t birth) : data(given), number(birth) {}

    Data data;
    Stages stage;
    std::uint64_t number;  // in order of starting
    timestamp deadline = never;
    timestamp timeout = never;
    bool waiting = false;  // if not, it has still to enter its state
    bool overdue = false;  // `deadline` is then the end of its grace
};

// `Durations` is about how many different time-outs there are.
template <class Id, class Life, std::size_t Durations>
class population {
    struct for_deadline {};
    struct for_timeout {};

    struct place : tagged<for_deadline, timer_hook>, tagged<for_timeout, timer_hook> {
        std::optional<Life> life;  // empty from its end until the input that ended it is finished

        age rank() const { return {life->number, 0}; }
    };
    using table = key_table<Id, place>;

public:
    using agent = typename table::row;

    explicit population(block_pool& pool) : pool_(pool) {}

    std::size_t size() const { return alive_; }
    std::size_t bytes() const { return agents_.bytes(); }
    static const Id& id_of(const agent& present) { return table::key_of(present); }

    // One with no life if there is none.
    VIGIL_INLINE agent& find(coded<Id> id) const { return agents_.find(id); }

    // `found` is what find(id) gave.
    VIGIL_INLINE agent& add(agent& found, coded<Id> id, const auto& data) {
        agent& added = agents_.is_vacant(found) ? agents_.insert(id) : found;
        added.life.emplace(data, started_++);
        ++alive_;
        return added;
    }

    VIGIL_INLINE void set_deadline(agent& one, timestamp due, engine_core& core) {
        deadlines_.cancel(timer<for_deadline>(one));
        deadlines_.set(timer<for_deadline>(one), one.life->deadline = due, pool_);
        core.wake_by(due);
    }

    // The deadline ends every wait, so a timer that would come no sooner is not set.
    VIGIL_INLINE void wake_at(agent& one, timestamp due, engine_core& core) {
        timer_hook& hook = timer<for_timeout>(one);
        if (hook.list_hook::linked() && hook.due == due) return;
        timeouts_.cancel(hook);
        if (due >= one.life->deadline) return;
        timeouts_.set(hook, due, pool_);
        core.wake_by(due);
    }

    VIGIL_INLINE void stop_waiting(agent& one) {
        timeouts_.cancel(timer<for_timeout>(one));
        one.life->waiting = false;
    }

    VIGIL_INLINE void end(agent& one) {
        stop_waiting(one);
        deadlines_.cancel(timer<for_deadline>(one));
        one.life.reset();
        --alive_;
    }

    VIGIL_INLINE void forget(agent& ended) { agents_.erase(ended); }

    timestamp next_due() const { return sooner(deadlines_.next_due(), timeouts_.next_due()); }

    // Oldest first.
    void for_each_due(timestamp now, const auto& visit) {
        candidates<agent> due{crowd_};
        deadlines_.for_each_due(now, [&](timer_hook& hook) { due.add(owner_of<agent, for_deadline>(hook)); });
        timeouts_.for_each_due(now, [&](timer_hook& hook) { due.add(owner_of<agent, for_timeout>(hook)); });
        due.for_each(visit);
    }

    // Slow; oldest first.
    void for_each(const auto& visit) const {
        std::vector<std::pair<std::uint64_t, const agent*>> all;
        agents_.for_each([&](const agent& each) {
            if (each.life) all.emplace_back(each.life->number, &each);
        });
        std::sort(all.begin(), all.end());
        for (const auto& each : all) visit(*each.second);
    }

    void reserve(std::size_t agents) {
        agents_.reserve(agents);
        deadlines_.reserve(pool_, agents);
        timeouts_.reserve(pool_, agents);
        crowd_.reserve(2 * agents);
    }

private:
    template <class Tag>
    static timer_hook& timer(agent& one) {
        return static_cast<tagged<Tag, timer_hook>&>(one);
    }

    block_pool& pool_;
    table agents_;
    timer_queue<2> deadlines_;  // and the ends of grace
    timer_queue<std::clamp<std::size_t>(Durations, 1, 8)> timeouts_;
    crowd crowd_;
    std::size_t alive_ = 0;
    std::uint64_t started_ = 0;
};

}  // namespace vigil::detail::agents
