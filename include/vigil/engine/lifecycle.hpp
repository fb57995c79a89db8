// A rule's instances: which keys have one, which events they see, and what happens as they end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vigil/core/revision.hpp>
#include <vigil/engine/opening_hours.hpp>
#include <vigil/engine/plan.hpp>
#include <vigil/engine/roster.hpp>
#include <vigil/engine/rule_host.hpp>
#include <vigil/engine/spreading.hpp>

namespace vigil::detail {

// An instance is only marked while an input is being dealt with, and ends once that is done.
template <class Rule>
class lifecycle {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using settings = typename Rule::action_types;

    static constexpr bool has_starters = size_of<typename rule_plan::starters> != 0;
    static constexpr bool has_hours = has_kind<settings, period_action> || has_kind<settings, cut_action>;

    struct record {
        timestamp started;
        std::uint64_t matches = 0;
        std::optional<end_cause> ending;
        [[no_unique_address]] rank_mark<is_spread<Rule>> rank_among_shards;

        void persist(auto& archive) { archive(rank_among_shards, started, matches); }
    };
    using row = typename roster<key, record>::row;

public:
    explicit lifecycle(running_rule<Rule>& running) : running_(running), instances_(running.space.pool) {}

    std::uint64_t refused() const { return refused_; }
    std::size_t bytes() const { return instances_.bytes(); }
    timestamp next_due() const { return sooner(instances_.next_due(), hours_.next_due()); }
    void reserve(std::size_t keys) { instances_.reserve(keys); }

    void for_each_key(const auto& visit) const {
        instances_.for_each([&](const row& each) { visit(instances_.key_of(each)); });
    }

    // Whether the rule sees the event. `matcher` gives up the attempts of an instance that the event replaces.
    template <class Event>
    VIGIL_INLINE bool admits(const Event& event, auto& matcher, engine_core& core) {
        if constexpr (has_hours) {
            if (!hours_.is_on(running_, core)) return false;
        }
        constexpr bool may_end = rule_plan::template is_ender<Event>;
        if constexpr (!has<typename rule_plan::keyed_events, Event>) {
            if (may_end && fits<end_on_action>(event, core)) ending_all_ = end_cause::end_event;
            return true;
        } else if constexpr (!rule_plan::enrols && !may_end) {
            return true;
        } else {
            bool seen = false;
            running_.with_key(event, core,
                              [&](coded<key> owner) VIGIL_INLINED { seen = admits(event, owner, matcher, core); });
            return seen;
        }
    }

    void count_match([[maybe_unused]] coded<key> owner, [[maybe_unused]] engine_core& core) {
        if constexpr (rule_plan::has_match_quota) {
            row& matched = record_for(owner, core);
            if (++matched.matches >= running_.template setting<match_quota>().matches)
                mark(matched, end_cause::enough_matches);
        } else if constexpr (rule_plan::enrols) {
            if (row* const matched = instances_.find(owner)) ++matched->matches;
        }
    }

    // Whether the key has had its last match, so that its other attempts are not to see the input.
    VIGIL_INLINE bool has_had_enough(const key& owner) const {
        if (marked_.empty()) return false;
        const row* const found = instances_.find({owner});
        return found != nullptr && found->ending == end_cause::enough_matches;
    }

    template <class View>
    VIGIL_INLINE void on_emptied(const View& view, const key& owner, const auto& rank, engine_core& core) {
        hana::for_each(running_.rule.actions, [&]<class Action>([[maybe_unused]] const Action& action) VIGIL_INLINED {
            if constexpr (std::is_same_v<Action, emptied_action<View>>) {
                if (!action.view.same_as(view)) return;
                rank.attend(sweep::emptied, core.shard);
                mark(record_for({owner}, core), end_cause::view_emptied);
            }
        });
    }

    void on_instant(engine_core& core) {
        instances_.for_each_due(core.now, [&](row& aged) { mark(aged, end_cause::time_up); });
        if constexpr (has_hours) ending_all_ = hours_.on_instant(running_, core);
    }

    VIGIL_INLINE void settle(auto& matcher, engine_core& core) {
        if (!marked_.empty() || ending_all_) [[unlikely]]
            end_marked(matcher, core);
    }

    void end_all(end_cause why, auto& matcher, engine_core& core) {
        matcher.end_all(core);
        running_.close_reports(core);
        instances_.for_each([&](const row& each) {
            each.rank_among_shards.attend(sweep::all_ends, core.shard);
            announce(each, why, core);
        });
        running_.forget_all();
        instances_.clear();
    }

    // If other hours say that the rule is off, an edit ends its instances at once, and a replacement at the next
    // instant.
    void adapt([[maybe_unused]] revision how, [[maybe_unused]] auto& matcher, [[maybe_unused]] engine_core& core) {
        if constexpr (has_hours) {
            if (how == revision::replacement || !hours_.was_on()) return hours_.resume(hours_.was_on(), running_, core);
            ending_all_ = hours_.review(running_, core);
            settle(matcher, core);
        }
    }

    void persist(auto& archive, engine_core& core) {
        archive.total(refused_);
        hours_.persist(archive, running_, core);
        instances_.persist(archive, [](const row& each) { return each.rank_among_shards.rank(); });
    }

private:
    template <class Event>
    VIGIL_INLINE bool admits(const Event& event, coded<key> owner, auto& matcher, engine_core& core) {
        const bool ends = fits<end_on_action>(event, core);
        if constexpr (rule_plan::enrols) {
            row* const current = instances_.find(owner);
            if (current == nullptr || (has_starters && ends)) {
                const bool starts =
                    has_starters ? fits<start_on_action>(event, core) : has<typename rule_plan::own_events, Event>;
                if (starts && current != nullptr) end(*current, end_cause::end_event, matcher, core);
                if (starts ? !start(owner, core) : current == nullptr) return false;
                if (starts && has_starters) return true;
            }
        }
        if (ends) mark(record_for(owner, core), end_cause::end_event);
        return true;
    }

    template <template <class...> class Kind, class Event>
    VIGIL_INLINE bool fits([[maybe_unused]] const Event& event, [[maybe_unused]] engine_core& core) const {
        bool found = false;
        hana::for_each(running_.rule.actions, [&]<class Action>([[maybe_unused]] const Action& action) VIGIL_INLINED {
            if constexpr (is_kind<Action, Kind>) {
                core.guard(running_.space.name,
                           [&]() VIGIL_INLINED { found = found || passes_screen(action.step, event, core.now); });
            }
        });
        return found;
    }

    bool start(coded<key> owner, engine_core& core) {
        if constexpr (has<settings, instance_quota>) {
            if (instances_.size() >= running_.template setting<instance_quota>().instances) return ++refused_, false;
        }
        std::optional<timestamp> due = never;
        if constexpr (has_kind<settings, lifespan_action>) {
            const rule_host<Rule> host{running_, core, &owner.key};
            frame<types<>> unbound;
            due = running_.template setting<lifespan_action>().lifespan.deadline(root_context<false>(unbound, host));
            if (!due) return false;
        }
        row& started = instances_.add(owner);
        started.started = core.now;
        started.rank_among_shards.stamp(core.shard);
        instances_.set_deadline(started, *due);
        core.wake_by(*due);
        return true;
    }

    VIGIL_INLINE row& record_for(coded<key> owner, engine_core& core) {
        row& found = instances_.find_or_add(owner);
        found.rank_among_shards.stamp(core.shard);
        return found;
    }

    // A last match is the cause, whatever else happens with it.
    void mark(row& instance, end_cause why) {
        if (!instance.ending) marked_.append(running_.space.pool, &instance);
        if (!instance.ending || why == end_cause::enough_matches) instance.ending = why;
    }

    [[gnu::noinline]] void end_marked(auto& matcher, engine_core& core) {
        std::ranges::sort(marked_, {}, &row::number);
        for (row* each : marked_) {
            each->rank_among_shards.attend(sweep::ended, core.shard);
            end(*each, *each->ending, matcher, core);
        }
        marked_.clear();
        if (ending_all_) end_all(*std::exchange(ending_all_, std::nullopt), matcher, core);
    }

    [[gnu::noinline]] void end(row& instance, end_cause why, auto& matcher, engine_core& core) {
        const coded<key> owner = instances_.key_of(instance);
        matcher.end_key(owner, core);
        if constexpr (rule_plan::hears_reports) running_.reports.close(owner, core);
        announce(instance, why, core);
        running_.forget(owner);
        instances_.erase(instance);
    }

    void announce([[maybe_unused]] const row& instance, [[maybe_unused]] end_cause why,
                  [[maybe_unused]] engine_core& core) {
        if constexpr (has_kind<settings, on_end_action>) {
            const coded<key> owner = instances_.key_of(instance);
            instance_facts facts{instance.started, instance.matches, 0, why};
            if constexpr (rule_plan::hears_reports) facts.unreported = running_.reports.held_for(owner);
            const rule_host<Rule> host{running_, core, &owner.key, view_sight::closed};
            const instance_end ended{host, facts};
            running_.act(core, [&](auto& action) { action.on_end(ended, core); });
        }
    }

    running_rule<Rule>& running_;
    buffer<row*> marked_;
    std::optional<end_cause> ending_all_;
    opening_hours hours_;
    roster<key, record> instances_;
    std::uint64_t refused_ = 0;
};

}  // namespace vigil::detail
