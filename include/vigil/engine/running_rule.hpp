// A rule at work, apart from its attempts: its views, its key, and the way out to its callbacks.
#pragma once

#include <optional>
#include <vigil/engine/cooldown.hpp>
#include <vigil/engine/plan.hpp>
#include <vigil/engine/watch_list.hpp>
#include <vigil/rule/failure.hpp>

namespace vigil::detail {

template <class Rule>
struct running_rule;

// What conditions and matches may ask of the engine.
template <class Rule>
struct rule_host {
    using key_type = typename keying_of<Rule>::key;

    running_rule<Rule>& running;
    engine_core& core;
    const key_type* owner;
    view_sight sight = view_sight::open;

    VIGIL_INLINE timestamp now() const { return core.now; }
    VIGIL_INLINE const key_type& key() const { return *owner; }
    std::string_view rule_name() const { return running.space.name; }
    VIGIL_INLINE const auto& views() const { return running.views; }
    VIGIL_INLINE block_pool& pool() const { return running.space.pool; }

    VIGIL_INLINE void guard(const auto& action) const { core.guard(running.space.name, action); }
    void fail(error_kind kind, const std::string& problem) const { core.fail(kind, running.space.name, problem); }

    template <class Frame>
    VIGIL_INLINE void report_match([[maybe_unused]] const Frame& bound) const {
        if constexpr (std::is_empty_v<Frame>) {
            static const Frame unbound;  // g++ would warn that the attempt's own, having no bytes, is not initialised
            running.report_match(unbound, core, detached(key()), sight);
        } else {
            running.report_match(bound, core, detached(key()), sight);
        }
    }

    void show_closed_batches() { sight = view_sight::closed; }
    bool has_turned_true(const void* condition) const { return running.watches.has_turned_true(condition, key()); }

    template <class Step>
    static constexpr bool has_screened = false;
};

template <class Rule>
struct running_rule {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;
    using host = rule_host<Rule>;
    using pattern_type = typename Rule::pattern_type;

    static constexpr bool cools_down = has<typename Rule::action_types, cooldown_action>;

    workspace space;  // first, because everything else draws on its pool
    Rule rule;
    keying_of<Rule> keys;
    view_set<typename rule_plan::view_reads, keying_of<Rule>> views;
    only_if<rule_plan::watches_views, watch_list<key>> watches;
    only_if<cools_down, cooling_keys<key>> cooling;
    bool silenced = false;  // it was removed from inside a callback

    running_rule(Rule given, const lodging& home) : space(given.name, home), rule(std::move(given)) {
        const auto include_views = [&](const auto& holder) {
            for_each_leaf_of(holder, [&]<class Leaf>(const Leaf& each) {
                if constexpr (reads_view<Leaf>) views.include(each, space);
            });
        };
        if constexpr (size_of<typename rule_plan::view_reads> != 0) {
            for_each_node(rule.root, [&](const auto& node, auto) { include_views(node); });
            hana::for_each(rule.actions, include_views);
            for_each_turning([&](const auto& node) { watch(node); });
        }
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

    void evaluate_watches(engine_core& core) {
        watches.evaluate([&](const key& owner, bool on_empty_views) {
            host asking{*this, core, &owner, on_empty_views ? view_sight::nothing : view_sight::open};
            frame<types<>> unbound;
            std::uint64_t truths = 0;
            int bit = 0;
            for_each_turning([&](const auto& node) {
                truths |= std::uint64_t{root_context<false>(unbound, asking).holds(node.condition)} << bit++;
            });
            return truths;
        });
    }

    // It takes the parts of a host, so that the caller's can stay in registers.
    template <class Frame>
    [[gnu::noinline]] void report_match(const Frame& bound, engine_core& core, const key& owner, view_sight sight) {
        if constexpr (cools_down) {
            const auto length = hana::at_c<index_in<typename Rule::action_types, cooldown_action>>(rule.actions).length;
            if (!cooling.admit({owner}, core.now, length, space.pool)) return;
        }
        using names = scope<layer<typename pattern_type::binds>, frame_chain<const Frame>>;
        const host at{*this, core, &owner, sight};
        const match<names, host> found{{{bound}}, at};
        act(core, [&](auto& action) { action.on_match(found, core); });
    }

    template <class Frame>
    [[gnu::noinline]] void report_failure(const Frame& bound, engine_core& core, const key& owner, cause why,
                                          std::string_view waiting_for) {
        const host at{*this, core, &owner};
        using visible = binds_on_failure<pattern_type>;
        const failure<scope<layer<visible>, frame_chain<const Frame>>, host> failed{{{bound}}, at, why, waiting_for};
        act(core, [&](auto& action) { action.on_failure(failed); });
    }

    [[gnu::cold, gnu::noinline]] void report_limit(engine_core& core) const {
        core.fail(error_kind::attempt_limit, space.name,
                  fmt::format("its limit of {} pending attempts is reached, so one was not opened; end attempts sooner "
                              "with within(d), or raise limit(n)",
                              rule.most_pending));
    }

private:
    void watch(const auto& node) { watches.add_condition(&node); }

    // The conditions that open something when they turn true.
    void for_each_turning(const auto& visit) const {
        for_each_node(rule.root, [&]<class Node, class Place>(const Node& node, Place) {
            if constexpr (Node::watches_views && Place::is(role::may_open)) {
                if constexpr (Node::opens_on_turning) visit(node);
            }
        });
    }

    // Not VIGIL_INLINE, nor through guard(): that would force all that the user's callback calls into it.
    void act(engine_core& core, const auto& call) {
        const acting_scope scope{core, space.name};
        hana::for_each(rule.actions, [&](auto& action) {
            if (!silenced)
                attempt_to([&] { call(action); }, [&] { core.note_exception(error_kind::callback_threw, space.name); });
        });
    }
};

}  // namespace vigil::detail
