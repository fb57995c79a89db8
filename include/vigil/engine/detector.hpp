// One rule, compiled: its views take an event, and then the matcher that its pattern's type chooses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vigil/engine/attempt_matcher.hpp>
#include <vigil/engine/part.hpp>
#include <vigil/engine/shared_matcher.hpp>

namespace vigil::detail {

template <class Rule>
class detector : public runner_base {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using shared = typename Rule::pattern_type::shared;

    static constexpr bool watches_views = rule_plan::watches_views;
    static constexpr bool can_share = rule_plan::can_share;
    static constexpr bool always_shares = can_share && requires { requires shared::always_usable; };

    struct unused {
        explicit unused(running_rule<Rule>&) {}
    };

public:
    using events = typename rule_plan::events;
    using loadable_events = typename rule_plan::loadable_events;

    explicit detector(Rule rule, const lodging& home = {}) : running_(std::move(rule), home) {
        running_.tell([&](auto& observer) { observer.on_start(name()); });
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
        running_.views.template take<false>(event, core, note_change());
        if constexpr (watches_views) running_.evaluate_watches(core);
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_event(event, running_, attempts_, core); });
        if constexpr (has<typename rule_plan::pattern_events, Event>) match(event, core);
        running_.views.template take<true>(event, core, [](coded<key>) {});
        if constexpr (watches_views) {
            running_.watches.forget_changes();
            core.wake_by(running_.views.next_due());
        }
    }

    template <class Event>
    void load(const Event& event, engine_core& core) {
        running_.views.load(event, core, note_change());
        if constexpr (watches_views) {
            running_.evaluate_watches(core);
            running_.watches.forget_changes();
        }
    }

    VIGIL_INLINE void on_instant(engine_core& core) {
        if (next_due() > core.now) return;
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_instant(core.now); });
        let_go(core.now);
        if constexpr (watches_views) {
            running_.views.expire(core.now, note_change());
            running_.evaluate_watches(core);
        }
        with_matcher([&](auto& matcher) VIGIL_INLINED { matcher.on_instant(core); });
        if constexpr (watches_views) {
            running_.watches.forget_changes();
            running_.views.discard_closed();
        }
    }

    VIGIL_INLINE timestamp next_due() {
        const timestamp due = with_matcher([](auto& matcher) { return matcher.next_due(); });
        return watches_views ? sooner(due, running_.views.next_due()) : due;
    }

    // Frees what has lapsed without anyone needing to know.
    void tidy(timestamp now) {
        let_go(now);
        running_.views.tidy();
        if constexpr (running_rule<Rule>::cools_down) running_.cooling.expire(now);
        with_matcher([&](auto& matcher) { matcher.tidy(now); });
    }

    std::size_t pending(timestamp now) {
        return with_matcher([&](auto& matcher) { return matcher.pending(now); });
    }

    std::size_t keys(timestamp now) {
        return with_matcher([&](auto& matcher) {
            if constexpr (size_of<typename rule_plan::view_reads> == 0) {
                return matcher.keys(now);
            } else {
                key_table<key, nothing<>> only_in_views;
                const std::size_t table_rows = running_.views.visit_keys([&](coded<key> owner) {
                    if (!matcher.has_key(owner, now)) only_in_views.find_or_insert(owner);
                });
                return matcher.keys(now) + only_in_views.size() + table_rows;
            }
        });
    }

    void list_statistics(timestamp now, std::vector<rule_statistics>& list) {
        const std::size_t stored = with_matcher([](auto& matcher) { return matcher.bytes(); });
        rule_statistics found{name(), pending(now), keys(now),
                              sizeof(detector) + running_.space.bytes() + running_.views.bytes() + stored};
        if constexpr (running_rule<Rule>::cools_down) {
            found.bytes += running_.cooling.bytes();
            found.suppressed = running_.cooling.suppressed();
        }
        list.push_back(std::move(found));
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        with_matcher([&](auto& matcher) { matcher.list_pending(core, list); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        running_.views.reserve(attempts, keys);
        if constexpr (watches_views) running_.watches.reserve(keys);
        with_matcher([&](auto& matcher) { matcher.reserve(attempts, keys); });
    }

private:
    template <class Event>
    VIGIL_INLINE void match(const Event& event, engine_core& core) {
        if constexpr (can_share && !always_shares) {
            if (!shared_.logic().usable()) [[unlikely]]
                return match_unshared(detached(event), core);
        }
        if constexpr (can_share) {
            shared_.on_event(event, core);
        } else {
            attempts_.on_event(event, core);
        }
    }

    [[gnu::noinline]] void match_unshared(const auto& event, engine_core& core) { attempts_.on_event(event, core); }

    // Unless a step waits on them, views need no timer: they let events go just before they could be read.
    VIGIL_INLINE void let_go([[maybe_unused]] timestamp now) {
        if constexpr (!watches_views) {
            running_.views.expire(now, note_change());
            running_.views.discard_closed();
        }
    }

    VIGIL_INLINE auto note_change() {
        return [&]([[maybe_unused]] coded<key> owner) VIGIL_INLINED {
            if constexpr (watches_views) running_.watches.touch(owner);
        };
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
    std::conditional_t<can_share, shared_matcher<Rule, shared>, unused> shared_{running_};
    std::conditional_t<always_shares, unused, attempt_matcher<Rule>> attempts_{running_};
};

}  // namespace vigil::detail
