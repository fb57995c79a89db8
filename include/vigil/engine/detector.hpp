// One rule, compiled: its views take an event, and then the matcher that its pattern's type chooses.
#pragma once

#include <cstddef>
#include <string>
#include <vigil/core/function_ref.hpp>
#include <vigil/engine/nursery_matcher.hpp>
#include <vigil/engine/part.hpp>
#include <vigil/engine/shared_matcher.hpp>
#include <vigil/engine/sifting.hpp>

namespace vigil::detail {

template <class Rule>
class detector : public runner_base {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using shared = typename Rule::pattern_type::shared;
    using unshared = std::conditional_t<suits_nursery<Rule>(), nursery_matcher<Rule>, attempt_matcher<Rule>>;

    static constexpr bool times_views = rule_plan::times_views;
    static constexpr bool watches_changes = rule_plan::watches_changes;
    static constexpr bool has_lifecycle = rule_plan::has_lifecycle;
    static constexpr bool hears_reports = rule_plan::hears_reports;
    static constexpr bool can_share = rule_plan::can_share;
    static constexpr bool always_shares = can_share && requires { requires shared::always_usable; };

public:
    using events = typename rule_plan::events;
    using loadable_events = typename rule_plan::loadable_events;

    explicit detector(const Rule& rule, const lodging& home = {}) : detector(Rule{rule}, home) {}
    explicit detector(Rule&& rule, const lodging& home = {}) : running_(std::move(rule), home) {
        running_.tell([&](auto& observer) { observer.on_start(running_.space); });
    }
    detector(const detector&) = delete;
    detector& operator=(const detector&) = delete;

    const std::string& name() const { return running_.space.name; }
    void on_join(engine_core& core) {
        hana::for_each(running_.rule.actions, [&](auto& action) { action.on_join(running_.rule, core); });
    }
    void silence() { running_.silenced = true; }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        let_go(core.now);
        if constexpr (has_lifecycle) {
            running_.life.admits(event, *this, core) ? detect(event, core)
                                                     : running_.views.template take_in_tables<true>(event, core);
            if constexpr (rule_plan::template may_end_on<Event>) running_.life.settle(*this, core);
        } else {
            detect(event, core);
        }
    }

    template <class Event>
    static constexpr bool can_sift = sifting<Rule, Event>::is_possible;

    template <class Event>
    VIGIL_INLINE bool lets_through(const Event& event) const {
        return sifting<Rule, Event>::lets_through(running_.root(), event);
    }

    bool misses_cache() {
        return running_.views.misses_cache() || with_matcher([](auto& matcher) { return matcher.misses_cache(); });
    }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee(const Event& event) {
        running_.views.template foresee<Sight>(event);
        if constexpr (has<typename rule_plan::pattern_events, Event> && !rule_plan::template is_broadcast<Event>) {
            with_cheap_code(running_.keys, event, [&](auto code) VIGIL_INLINED {
                with_matcher([&](auto& matcher) VIGIL_INLINED { matcher.template foresee<Sight, Event>(code); });
            });
        }
    }

    // For an event whose key another shard has.
    VIGIL_INLINE void pass_by(const auto& event, engine_core& core) {
        let_go(core.now);
        running_.views.template take_in_tables<false>(event, core);
    }
    void forget(coded<key> owner) { running_.template forget<false>(owner); }

    template <class Event>
    void load(const Event& event, engine_core& core) {
        [[maybe_unused]] const auto changed = running_.views.load(event, core);
        if constexpr (watches_changes) {
            if (changed.exists) running_.watches.evaluate_unheard(changed.number, test_of_turnings(running_, core));
        }
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        // Each event that leaves a watched view is an instant, and its views and its matcher each look at the clock.
        constexpr bool checks_in_parts = watches_changes && !has_lifecycle && !hears_reports && !rule_plan::is_traced;
        if (!checks_in_parts && next_due() > core.now) return;
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_instant(core.now); });
        // A batch that closes just now is kept until the instant is over, for whatever ends with it.
        constexpr bool keeps_closed = times_views || has_lifecycle;
        let_go(keeps_closed ? core.now - std::chrono::nanoseconds{1} : core.now);
        if constexpr (keeps_closed) expire_views(core);
        with_matcher([&](auto& matcher) VIGIL_INLINED {
            if constexpr (watches_changes) {
                if (!running_.watches.has_news() && matcher.next_due() > core.now) return;
            }
            matcher.on_instant(core);
        });
        if constexpr (hears_reports) running_.reports.on_instant(core);
        if constexpr (has_lifecycle) running_.life.on_instant(core);
        if constexpr (watches_changes) running_.watches.forget_changes();
        if constexpr (has_lifecycle) running_.life.settle(*this, core);
        if constexpr (keeps_closed) running_.views.discard_closed();
    }

    VIGIL_INLINE timestamp next_due() {
        timestamp due = with_matcher([](auto& matcher) VIGIL_INLINED { return matcher.next_due(); });
        if constexpr (times_views) due = sooner(due, running_.views.next_due());
        if constexpr (hears_reports) due = sooner(due, running_.reports.next_due());
        if constexpr (has_lifecycle) due = sooner(due, running_.life.next_due());
        return due;
    }

    void end_instances(engine_core& core) {
        if constexpr (has_lifecycle || hears_reports) let_go(core.now);
        if constexpr (has_lifecycle) {
            running_.life.end_all(end_cause::host, *this, core);
        } else if constexpr (hears_reports) {
            running_.reports.close_all(core);
            running_.reports.forget_all();
        }
    }

    // The rule is about to go, so its attempts end even if it has no lifecycle.
    void stop(engine_core& core) {
        if constexpr (!has_lifecycle && (rule_plan::hears_failures || rule_plan::is_traced)) {
            let_go(core.now);
            end_all(core);
        }
        end_instances(core);
    }

    // Whether `given` could be a replacement. An edit is always possible.
    bool can_adapt_to(const Rule& given) const { return given.name == name() && running_.can_adapt_to(given); }

    template <revision How>
    void adapt_to(Rule given, engine_core& core) {
        if constexpr (How == revision::edit) let_go(core.now);
        const bool starts_empty = How == revision::edit && !can_resume_all(given.root, running_.root());
        if (starts_empty) end_all(core);
        running_.template adapt_to<How>(std::move(given), core);
        if (starts_empty) remake(shared_, running_);
        with_matcher([&](auto& matcher) { matcher.adapt(How, core); });
        if constexpr (has_lifecycle) running_.life.adapt(How, *this, core);
        if constexpr (How == revision::replacement) core.quiet_until = dawn;
    }

    bool holds_state(timestamp now) {
        if constexpr (rule_plan::cools_down) {
            if (!running_.cooling.empty()) return true;
        }
        return pending(now) != 0 || keys(now) != 0;
    }

    void persist(auto& archive, engine_core& core) {
        archive.part(name(), shape(archive), function_ref<>{[&] { persist_lists(archive, core); }});
    }

    // These two are for a part that holds the rule in a row of its own.
    std::string shape(auto& archive) const { return archive.shape_of(running_.rule); }
    void persist_lists(auto& archive, engine_core& core) {
        running_.persist(archive, core);
        with_matcher([&](auto& matcher) { matcher.persist(archive, core); });
    }

    // For the lifecycle.
    void end_key(coded<key> owner, engine_core& core) {
        with_matcher([&](auto& matcher) { matcher.end_key(owner, core); });
    }
    void end_all(engine_core& core) {
        with_matcher([&](auto& matcher) { matcher.end_all(core); });
    }

    // Frees what has lapsed without anyone needing to know.
    void tidy(timestamp now) {
        let_go(now);
        running_.views.tidy();
        if constexpr (rule_plan::cools_down) running_.cooling.expire(now);
        with_matcher([&](auto& matcher) { matcher.tidy(now); });
    }

    std::size_t pending(timestamp now) {
        return with_matcher([&](auto& matcher) { return matcher.pending(now); });
    }

    std::size_t keys(timestamp now) {
        return with_matcher([&](auto& matcher) {
            if constexpr (size_of<typename rule_plan::view_reads> == 0 && !has_lifecycle && !hears_reports) {
                return matcher.keys(now);
            } else {
                key_table<key, nothing<>> without_attempts;
                const auto note = [&](coded<key> owner) {
                    if (!matcher.has_key(owner, now)) without_attempts.find_or_insert(owner);
                };
                const std::size_t table_rows = running_.views.visit_keys(note);
                if constexpr (has_lifecycle) running_.life.for_each_key(note);
                if constexpr (hears_reports) running_.reports.for_each_key(note);
                return matcher.keys(now) + without_attempts.size() + table_rows;
            }
        });
    }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) {
        const std::size_t stored = with_matcher([](auto& matcher) { return matcher.bytes(); });
        rule_statistics found{name(), pending(now), keys(now),
                              sizeof(detector) + running_.space.bytes() + running_.views.bytes() + stored};
        if constexpr (rule_plan::cools_down) {
            found.bytes += running_.cooling.bytes();
            found.suppressed = running_.cooling.suppressed();
        }
        if constexpr (hears_reports) {
            found.bytes += running_.reports.bytes();
            found.unreported = running_.reports.unreported();
        }
        if constexpr (has_lifecycle) {
            found.bytes += running_.life.bytes();
            found.refused_starts = running_.life.refused();
        }
        list.push_back(std::move(found));
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        with_matcher([&](auto& matcher) { matcher.list_pending(core, list); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        running_.views.reserve(attempts, keys);
        running_.for_each_ledger([&](auto& ledger) { ledger.reserve(keys); });
        if constexpr (has_lifecycle) running_.life.reserve(keys);
        with_matcher([&](auto& matcher) { matcher.reserve(attempts, keys); });
        running_.space.pool.touch_pages();
    }

private:
    template <class Event>
    VIGIL_INLINE void detect(const Event& event, engine_core& core) {
        [[maybe_unused]] const auto changed = running_.views.template take<false>(event, core);
        if constexpr (watches_changes) {
            if (changed.exists) running_.watches.evaluate(changed.number, test_of_turnings(running_, core));
        }
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_event(event, running_, attempts_, core); });
        if constexpr (has<typename rule_plan::pattern_events, Event>) match(event, core);
        running_.views.template take<true>(event, core);
        if constexpr (watches_changes) running_.watches.forget_changes();
    }

    template <class Event>
    VIGIL_INLINE void match(const Event& event, engine_core& core) {
        with_matcher([&]<class Matcher>(Matcher& matcher) VIGIL_INLINED {
            if constexpr (can_share && std::is_same_v<Matcher, unshared>) {
                match_unshared(detached(event), core);
            } else {
                matcher.on_event(event, core);
            }
        });
    }

    [[gnu::noinline]] void match_unshared(const auto& event, engine_core& core) { attempts_.on_event(event, core); }

    // Unless something waits on them, views need no timer: they let events go just before they could be read.
    VIGIL_INLINE void let_go([[maybe_unused]] timestamp now) {
        if constexpr (!times_views && rule_plan::view_tenure == tenure::shared) {
            if (running_.views.next_due() <= now) let_go_out_of_line(now);
        } else if constexpr (!times_views) {
            running_.views.let_go(now);
        }
    }

    // Most instances find that another has done this. With it inlined, g++ gives up on removing dead stores.
    [[gnu::noinline]] void let_go_out_of_line(timestamp now) { running_.views.let_go(now); }

    VIGIL_INLINE void expire_views(engine_core& core) {
        const auto expire = [&](const auto& changed) VIGIL_INLINED {
            running_.views.expire(core.now, changed, [&]([[maybe_unused]] const auto&... emptied) VIGIL_INLINED {
                if constexpr (has_lifecycle) running_.life.on_emptied(emptied..., core);
            });
        };
        if constexpr (watches_changes) {
            running_.watches.evaluate_after(expire, test_of_turnings(running_, core));
        } else {
            expire(ignore);
        }
    }

    VIGIL_INLINE auto with_matcher(const auto& use) {
        if constexpr (always_shares) {
            return use(shared_);
        } else if constexpr (can_share) {
            if (shared_.logic().usable()) [[likely]]
                return use(shared_);
            return use(attempts_);
        } else {
            return use(attempts_);
        }
    }

    running_rule<Rule> running_;
    [[no_unique_address]] if_used<can_share, shared_matcher<Rule, shared>> shared_{running_};
    [[no_unique_address]] if_used<!always_shares, unshared> attempts_{running_};
};

}  // namespace vigil::detail
