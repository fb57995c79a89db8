// The agents of one kind, each filed under its id and the next time at which it must be woken.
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
    struct place : timer_hook {
        bool at_deadline = false;  // which queue has the timer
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

    // One with no life if there is none. A row spans several cache lines, which are fetched together and not in turn.
    VIGIL_INLINE agent& find(coded<Id> id) const {
        agent& found = agents_.find(id);
        for (std::size_t offset = cache_line; offset < std::min(sizeof(agent), 8 * cache_line); offset += cache_line)
            __builtin_prefetch(reinterpret_cast<const char*>(&found) + offset);
        return found;
    }

    // `found` is what find(id) gave.
    VIGIL_INLINE agent& add(agent& found, coded<Id> id, const auto& data) {
        agent& added = agents_.is_vacant(found) ? agents_.insert(id) : found;
        added.life.emplace(data, started_++);
        ++alive_;
        return added;
    }

    // An agent has one timer, set for this time or for its deadline. Deadlines have lanes of their own, since one that
    // lies far ahead would block a lane of time-outs.
    VIGIL_INLINE void wake_by(agent& one, timestamp latest, engine_core& core) {
        const timestamp due = sooner(latest, one.life->deadline);
        if (due == one.due) return;
        cancel_timer(one);
        one.at_deadline = due == one.life->deadline;
        one.at_deadline ? deadlines_.set(one, due, pool_) : timeouts_.set(one, due, pool_);
        core.wake_by(due);
    }

    VIGIL_INLINE void end(agent& one) {
        cancel_timer(one);
        one.life.reset();
        --alive_;
    }

    VIGIL_INLINE void forget(agent& ended) { agents_.erase(ended); }

    void clear() {
        std::vector<agent*> all;
        agents_.for_each([&](agent& each) { all.push_back(&each); });
        for (agent* const each : all) end(*each), forget(*each);
        deadlines_.start_over();
        timeouts_.start_over();
    }

    timestamp next_due() const { return sooner(deadlines_.next_due(), timeouts_.next_due()); }

    // Oldest first.
    void for_each_due(timestamp now, const auto& visit) {
        candidates<agent> due{crowd_};
        const auto add_agent = [&](timer_hook& timer) { due.add(static_cast<agent&>(timer)); };
        deadlines_.for_each_due(now, add_agent);
        timeouts_.for_each_due(now, add_agent);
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
        crowd_.reserve(agents);
    }

private:
    static constexpr std::size_t cache_line = 64;

    VIGIL_INLINE void cancel_timer(agent& one) { one.at_deadline ? deadlines_.cancel(one) : timeouts_.cancel(one); }

    block_pool& pool_;
    table agents_;
    timer_queue<2> deadlines_;  // and the ends of grace
    timer_queue<std::clamp<std::size_t>(Durations, 1, 8)> timeouts_;
    crowd crowd_;
    std::size_t alive_ = 0;
    std::uint64_t started_ = 0;
};

}  // namespace vigil::detail::agents
