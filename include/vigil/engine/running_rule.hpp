// A rule at work, apart from its attempts: its views, its key, and the way out to its callbacks.
#pragma once

#include <optional>
#include <vigil/engine/cooldown.hpp>
#include <vigil/engine/lifecycle.hpp>
#include <vigil/engine/plan.hpp>
#include <vigil/engine/report_desk.hpp>
#include <vigil/engine/spreading.hpp>
#include <vigil/engine/turnings.hpp>
#include <vigil/engine/watch_list.hpp>
#include <vigil/rule/failure.hpp>

namespace vigil::detail {

// Stands in for a feature that the rule does not use.
struct unused {
    explicit unused(const auto&...) {}
};

template <bool Used, class Feature>
using if_used = std::conditional_t<Used, Feature, unused>;

template <class Rule>
struct running_rule {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using host = rule_host<Rule>;
    using pattern_type = typename Rule::pattern_type;

    using settings = typename Rule::action_types;

    workspace space;  // first, because everything else draws on its pool
    Rule rule;
    keying_of<Rule> keys;
    view_set<view_layout<typename rule_plan::view_reads, typename rule_plan::watched_views, keying_of<Rule>,
                         rule_plan::view_tenure, rule_plan::times_views, is_spread<Rule>>>
        views{space.pool};
    [[no_unique_address]] if_used<rule_plan::watches_changes,
                                  watch_list<key, size_of<typename rule_plan::watchers>, is_spread<Rule>>> watches{
        views.keys(), space.pool};
    [[no_unique_address]] only_if<rule_plan::cools_down, cooling_keys<key>> cooling;
    [[no_unique_address]] if_used<rule_plan::hears_reports, report_desk<Rule>> reports{*this};
    [[no_unique_address]] if_used<rule_plan::has_lifecycle, lifecycle<Rule>> life{*this};
    bool silenced = false;  // it was removed from inside a callback

    running_rule(Rule&& given, const lodging& home) : space(given.name, home), rule(std::move(given)) {
        for_each_view_read([&](const auto& read) { views.include(read, space); });
        if constexpr (rule_plan::watches_changes)
            for_each_turning(rule.root, [&](const auto& condition) { watches.add_opener(&condition); });
    }

    bool can_adapt_to(const Rule& given) const {
        return fixed_values_of(given.root) == fixed_values_of(root()) &&
               views.can_adapt(views_read_by(rule), views_read_by(given));
    }

    template <revision How>
    void adapt_to(Rule given, engine_core& core) {
        views.template adapt<How>(views_read_by(rule), views_read_by(given), space, core.now);
        remake(rule.root, std::move(given.root));
        rule.most_pending = given.most_pending;
        for_each_index<size_of<settings>>([&]<std::size_t I> {
            auto& action = hana::at_c<I>(rule.actions);
            constexpr bool observes = std::remove_reference_t<decltype(action)>::observes != attention::none;
            if constexpr (How == revision::replacement || !observes) {
                remake(action, std::move(hana::at_c<I>(given.actions)));
                if constexpr (observes) action.on_start(space);
                core.guard(space.name, [&] { action.on_join(rule, core); });
            }
        });
        if constexpr (rule_plan::watches_changes) watches.adapt(How, test_of_turnings(*this, core));
    }

    template <class Setting>
    const Setting& setting() const {
        return hana::at_c<index_in<settings, Setting>>(rule.actions);
    }
    template <template <class...> class Kind>
    const auto& setting() const {
        return hana::at_c<index_of_kind<settings, Kind>>(rule.actions);
    }

    VIGIL_INLINE bool has_had_enough([[maybe_unused]] const key& owner) const {
        if constexpr (rule_plan::has_match_quota) {
            return life.has_had_enough(owner);
        } else {
            return false;
        }
    }

    void close_reports([[maybe_unused]] engine_core& core) {
        if constexpr (rule_plan::hears_reports) reports.close_all(core);
    }

    // Calls `visit` with each part that holds something by the rule's key, attempts and views apart.
    void for_each_ledger([[maybe_unused]] const auto& visit) {
        if constexpr (rule_plan::watches_changes) visit(watches);
        if constexpr (rule_plan::cools_down) visit(cooling);
        if constexpr (rule_plan::hears_reports) visit(reports);
    }

    template <bool OwnsKey = true>
    void forget(coded<key> owner) {
        views.template forget<OwnsKey>(owner);
        for_each_ledger([&](auto& ledger) { ledger.forget(owner); });
    }

    void forget_all() {
        views.forget_all();
        for_each_ledger([](auto& ledger) { ledger.forget_all(); });
    }

    const pattern_type& root() const { return rule.root; }

    // If reading the key throws, that is an error, and the rule does not see the event.
    template <class Event>
    VIGIL_INLINE void with_key(const Event& event, engine_core& core, const auto& use) const {
        constexpr bool lent = std::is_reference_v<decltype(keys.of(event))>;
        std::conditional_t<lent, const key*, std::optional<key>> found{};
        core.guard(space.name, [&]() VIGIL_INLINED {
            if constexpr (lent) {
                found = &keys.of(event);
            } else {
                found.emplace(keys.of(event));
            }
        });
        if (found) use(coded<key>{*found});
    }

    // Compiles to nothing in a rule with no observer.
    VIGIL_INLINE void tell(const auto& call) {
        for_each_index<size_of<typename Rule::action_types>>([&]<std::size_t I>() VIGIL_INLINED {
            auto& action = hana::at_c<I>(rule.actions);
            if constexpr (std::remove_reference_t<decltype(action)>::observes != attention::none) call(action);
        });
    }

    // An event that only holds overhears can move an attempt only by turning a condition true or false.
    template <class Step>
    VIGIL_INLINE bool may_concern() const {
        if constexpr (rule_plan::watches_only_turnings) {
            return has<flat_map<flat_map<typename rule_plan::nodes, other_than_turning>, ears_of>, Step> ||
                   watches.has_news();
        } else {
            return true;
        }
    }

    // The keys whose attempts are to see an instant, whatever their timers say.
    VIGIL_INLINE void for_each_changed(const auto& visit) {
        if constexpr (rule_plan::watches_changes) {
            watches.for_each_changed(visit);
        } else {
            views.for_each_closing(visit);
        }
    }

    void persist(auto& archive, [[maybe_unused]] engine_core& core) {
        views.persist([&](const auto& visit) { for_each_view_read(visit); }, archive, core);
        archive.draw_on(space.pool);
        if constexpr (rule_plan::watches_changes) watches.persist(archive, test_of_turnings(*this, core));
        if constexpr (rule_plan::cools_down) cooling.persist(archive);
        if constexpr (rule_plan::hears_reports) reports.persist(archive);
        if constexpr (rule_plan::has_lifecycle) life.persist(archive, core);
    }

    // It takes the parts of a host, so that the caller's can stay in registers.
    template <class Frame>
    [[gnu::noinline]] void report_match(const Frame& bound, engine_core& core, const key& owner, view_sight sight) {
        report_match_here(bound, core, owner, sight);
    }

    template <class Frame>
    VIGIL_INLINE void report_match_here(const Frame& bound, engine_core& core, const key& owner, view_sight sight) {
        if constexpr (rule_plan::has_lifecycle) life.count_match({owner}, core);
        const auto [acted_on, cooled] = cool_down(owner, core);
        if (acted_on) {
            using names = scope<layer<typename pattern_type::binds>, frame_chain<const Frame>>;
            const host at{*this, core, &owner, sight};
            const match<names, host> found{{{bound}}, at};
            act(core, [&](auto& action) { action.on_match(found, core); });
        }
        if constexpr (rule_plan::hears_reports) reports.take(bound, {owner}, acted_on, cooled, core);
    }

    // `reached` has a bit for each of the rule's warning names.
    template <class Frame>
    [[gnu::noinline]] void report_warnings(const Frame& bound, engine_core& core, const key& owner,
                                           std::uint64_t reached) {
        const host at{*this, core, &owner};
        act(core, [&]<class Action>([[maybe_unused]] Action& action) {
            if constexpr (is_kind<Action, warning_action>) {
                using name = front_of<typename Action::warns_at>;
                using names = scope<layer<binds_at<pattern_type, name>>, frame_chain<const Frame>>;
                if ((reached >> index_in<typename rule_plan::warning_names, name> & 1U) != 0)
                    action.on_warning(match<names, host>{{{bound}}, at}, core);
            }
        });
    }

    template <class Frame>
    [[gnu::noinline]] void report_failure(const Frame& bound, engine_core& core, const key& owner, cause why,
                                          std::string_view waiting_for) {
        const host at{*this, core, &owner};
        using visible = binds_on_failure<pattern_type>;
        const failure<scope<layer<visible>, frame_chain<const Frame>>, host> failed{{{bound}}, at, why, waiting_for};
        act(core, [&](auto& action) { action.on_failure(failed, core); });
    }

    [[gnu::cold, gnu::noinline]] void report_limit(engine_core& core) const {
        core.fail(error_kind::attempt_limit, space.name,
                  fmt::format("its limit of {} pending attempts is reached, so one was not opened; end attempts sooner "
                              "with within(d), or raise limit(n)",
                              rule.most_pending));
    }

    // Not VIGIL_INLINE, nor through guard(): that would force all that the user's callback calls into it.
    void act(engine_core& core, const auto& call) {
        const acting_scope scope{core, space.name};
        if constexpr (has<settings, exposure>) core.exposes = true;
        hana::for_each(actions_to_call(), [&](auto& action) {
            if (!silenced)
                attempt_to([&] { call(action); }, [&] { core.note_exception(error_kind::callback_threw, space.name); });
        });
        if constexpr (has<settings, exposure>) core.exposes = false;
    }

private:
    VIGIL_INLINE auto& actions_to_call() {
        if constexpr (is_spread<Rule>) {
            return *static_cast<decltype(rule.actions)*>(setting<spreading>().actions.get());
        } else {
            return rule.actions;
        }
    }

    // Whether a match is to be acted on, and when the key's cooldown ends.
    VIGIL_INLINE std::pair<bool, timestamp> cool_down([[maybe_unused]] const key& owner,
                                                      [[maybe_unused]] engine_core& core) {
        timestamp until = dawn;
        if constexpr (rule_plan::cools_down) {
            const coded<key> hashed{owner};
            if (until = cooling.suppress(hashed, core.now); until != dawn) return {false, until};
            core.guard(space.name, [&] { until = setting<cooldown_action>().cooldown.next_after(core.now); });
            cooling.start(hashed, core.now, until);
        }
        return {true, until};
    }

    void for_each_view_read([[maybe_unused]] const auto& visit) const {
        if constexpr (size_of<typename rule_plan::view_reads> != 0) for_each_view_read_in(rule, visit);
    }

    static auto views_read_by([[maybe_unused]] const Rule& reader) {
        typename decltype(views)::as_read found;
        if constexpr (size_of<typename rule_plan::view_reads> != 0)
            for_each_view_read_in(reader, [&](const auto& read) { found.add(read.view); });
        return found;
    }
};

}  // namespace vigil::detail
