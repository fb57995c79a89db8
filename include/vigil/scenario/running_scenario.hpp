// A scenario at work. Each instance has its own detectors, on one pool, and one timer stands for all its deadlines.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>
#include <vigil/engine/group.hpp>
#include <vigil/engine/roster.hpp>
#include <vigil/scenario/command.hpp>
#include <vigil/scenario/route.hpp>
#include <vigil/scenario/saved_rules.hpp>

namespace vigil::detail {

// Says which instances a scenario has when it is restored. On shards each share has a keeper of its own.
struct sole_keeper {
    static seniority rank_of(const std::string& /*instance*/) { return {}; }  // among those of all shares
    static void start_over() {}

    // Is asked of each instance, oldest first.
    static bool keeps(const std::string& /*instance*/, const auto& /*parameters*/) { return true; }
};

template <class Scenario, class Routes = typename Scenario::routes>
class running_scenario;

template <class Scenario, class... Routes>
class running_scenario<Scenario, types<Routes...>> : public composite<running_scenario<Scenario, types<Routes...>>> {
    using values_type = typename Scenario::parameters;
    using command = instance_command<values_type>;
    using parts = typename Scenario::parts;
    using group = typename parts::runner;

    struct contents {
        values_type parameters;
        typename Scenario::state state{};
        std::optional<group> rules;  // they may refer to both
    };
    using instance = typename roster<std::string, contents>::row;

    struct routers final : view_library, router<Routes, instance>... {
        using view_library::view_library;

        view_shelf* shelf_for([[maybe_unused]] const char* event, [[maybe_unused]] const char* by,
                              [[maybe_unused]] const void* value) override {
            if (((event != &type_token<typename Routes::event>) && ...)) return &unrouted;
            view_shelf* found = nullptr;
            static_cast<void>(((found = router<Routes, instance>::shelf_for(event, by, value, *asking)) || ...));
            return found;
        }

        view_shelf unrouted;
        const instance* asking = nullptr;
    };

public:
    using events = distinct<joined<typename group::events, types<command>>>;
    using loadable_events = typename group::loadable_events;

    running_scenario(Scenario given, const lodging& home) : space_(given.name, home), scenario_(std::move(given)) {}

    const std::string& name() const { return space_.name; }
    const auto& instances() const { return instances_; }

    void for_each(const auto& visit) {
        instances_.for_each([&](instance& each) { visit(*each.rules); });
    }

    void on_join(engine_core& core) {
        core_ = &core;
        for (const auto& [called, values] : scenario_.at_start) insist(instance_action::create, called, values, core);
    }

    template <class Event>
    VIGIL_INLINE void on_event(const Event& event, engine_core& core) {
        if constexpr (std::is_same_v<Event, command>) obey(event, core);
        if constexpr (has<typename group::events, Event>) {
            for_each_concerned(event, false, core,
                               [&](instance& each) VIGIL_INLINED { each.rules->on_event(event, core); });
        }
    }

    template <class Event>
    void load(const Event& event, engine_core& core) {
        if constexpr (has<loadable_events, Event>) {
            for_each_concerned(event, true, core, [&](instance& each) { each.rules->load(event, core); });
        }
    }

    timestamp next_due() const { return instances_.next_due(); }

    void on_instant(engine_core& core) {
        instances_.for_each_due(core.now,
                                [&](instance& due) { serve(due, core, [&] { due.rules->on_instant(core); }); });
    }

    void end_instances(engine_core& core) {
        instances_.for_each([&](instance& each) { serve(each, core, [&] { each.rules->end_instances(core); }); });
    }

    // A few instances at each call, in turn.
    void tidy(timestamp now) {
        constexpr std::size_t most_at_once = 16;
        for (std::size_t left = std::min(most_at_once, instances_.size()); left > 0; --left) {
            last_tidied_ = &instances_.after(last_tidied_);
            last_tidied_->rules->tidy(now);
        }
    }

    // The keys are instances here, each of which grows as it needs.
    void reserve(std::size_t, std::size_t keys) { instances_.reserve(keys); }

    // A rule whose callback is asking may be in the middle of a row that tidying would free.
    std::size_t keys(timestamp now) {
        if (!core_->busy()) composite<running_scenario>::tidy(now);
        return composite<running_scenario>::keys(now);
    }

    // One line for the scenario as a whole, whose live keys are its instances.
    void list_statistics(timestamp now, std::vector<rule_statistics>& list) {
        rule_statistics total{name(), 0, instances_.size(),
                              space_.bytes() + (instances_.bytes() + ... + router_for<Routes>().bytes())};
        std::vector<rule_statistics> lines;
        for_each([&](group& rules) {
            lines.clear();
            rules.list_statistics(now, lines);
            for (const rule_statistics& line : lines) total.add_counts(line);
            total.bytes -= sizeof(group);  // counted with the instance
        });
        list.push_back(std::move(total));
    }

    // Throws `error`, having changed nothing, if the command is refused.
    void insist(instance_action action, const std::string& called, const values_type& values, engine_core& core) {
        if (const std::string problem = carry_out(action, called, values, core); !problem.empty())
            raise(error{error_kind::refused, name(), refusal(action, called, problem)});
    }

    void persist(auto& archive, engine_core& core) { persist(archive, core, sole_keeper{}, scenario_.at_start); }

    // The instances are one part, and each rule is another, with a row for each instance.
    void persist(auto& archive, engine_core& core, auto&& keeper, const auto& at_start) {
        archive.part(name(), "scenario", [&] { persist_instances(archive, core, keeper, at_start); });
        saved_rules rules{archive, routers_, core};
        instances_.for_each([&](instance& each) {
            if (each.rules) rules.add(instances_.key_of(each).key, *each.rules);
        });
        archive.inside(name(), [&] { rules.persist(keeper); });
    }

private:
    // An instance that the scenario starts with is made only if the program that saved it did not know of that one.
    void persist_instances(auto& archive, engine_core& core, auto& keeper, const auto& at_start) {
        std::set<std::string> unknown;
        for (const auto& each : at_start) unknown.insert(each.first);
        std::set<std::string> known = archive.restoring() ? std::set<std::string>{} : unknown;
        if (archive.restoring()) {
            set_all_aside();
            keeper.start_over();
            archive.finally([this, &core] { settle_in(core); });
        }
        archive.common(known);
        const auto save = [&](instance& each) {
            const std::string& called = instances_.key_of(each).key;
            archive.row(keeper.rank_of(called), [&] {
                archive.text(called);
                archive.by_name(each.parameters);
                archive.by_name(each.state);
            });
        };
        const auto restore = [&] {
            const std::string called{archive.text({})};
            const instance* const before = instances_.find({called});
            archive.require(!called.empty() && (before == nullptr || !before->rules), "each instance once");
            unknown.erase(called);
            values_type values = before != nullptr ? before->parameters : values_type{};
            archive.by_name(values);
            if (!keeper.keeps(called, std::as_const(values))) return archive.skip_rest();
            bring_back(called, std::move(values), archive, core, [&](auto& state) { archive.by_name(state); });
        };
        archive.list(false, [&] { instances_.for_each(save); }, restore);
        if (!archive.restoring()) return;
        for (const auto& [called, values] : at_start) {
            if (unknown.contains(called) && !known.contains(called) && keeper.keeps(called, values))
                bring_back(called, values, archive, core,
                           [](auto& state) { std::destroy_at(&state), std::construct_at(&state); });
        }
    }

    // They keep their places until the restore is final, and so whatever of theirs a snapshot does not hold.
    void set_all_aside() {
        instances_.for_each([&](instance& each) {
            if (each.rules) take_apart(each);
            instances_.set_deadline(each, never);
        });
    }

    // The rules join again, since a broker that leases their instance may have been restored after them.
    void settle_in(engine_core& core) {
        auto& settling = core.listed.shared<settling_scenario>({});
        settling = {&name(), &ask_to_remove<values_type>};
        instances_.for_each(
            [&](instance& each) { each.rules ? serve(each, core, [&] { each.rules->on_join(core); }) : erase(each); });
        settling = {};
    }

    void bring_back(const std::string& called, values_type values, auto& archive, engine_core& core,
                    const auto& restore_state) {
        instance& back = instances_.find_or_add({called});
        instances_.move_to_back(back);
        back.parameters = std::move(values);
        restore_state(back.state);
        std::optional<parts> made;
        if (const std::string problem = make_rules(back, made); !made)
            archive.cannot_save(refusal(instance_action::create, called, problem));
        start(back, *std::move(made), core);
    }

    template <class Route>
    router<Route, instance>& router_for() {
        return routers_;
    }

    template <class Event>
    VIGIL_INLINE void for_each_concerned(const Event& event, bool loading, engine_core& core, const auto& visit) {
        const auto serve_one = [&](instance& each)
                                   VIGIL_INLINED { serve(each, core, [&]() VIGIL_INLINED { visit(each); }); };
        if constexpr (has<types<typename Routes::event...>, Event>) {
            using route = front_of<joined<types_if<std::is_same_v<typename Routes::event, Event>, Routes>...>>;
            const auto& concerned = router_for<route>().concerned(event, name(), core);
            concerned.feed(event, loading, core);
            concerned.for_each(serve_one);
        } else {
            routers_.unrouted.feed(event, loading, core);
            instances_.for_each(serve_one);
        }
    }

    VIGIL_INLINE void serve(instance& served, engine_core& core, const auto& work) {
        core.instance = &instances_.key_of(served).key;
        work();
        core.instance = nullptr;
        instances_.set_deadline(served, served.rules->next_due());
    }

    [[gnu::noinline]] void obey(const command& given, engine_core& core) {
        if (!given.scenario.empty() && given.scenario != name()) return;
        if (const std::string problem = carry_out(given.action, given.name, given.parameters, core); !problem.empty())
            core.fail(error_kind::refused, name(), refusal(given.action, given.name, problem));
    }

    static std::string refusal(instance_action action, std::string_view called, std::string_view problem) {
        return fmt::format("cannot {} the instance \"{}\": {}", printed(action), called, problem);
    }

    // Returns what is wrong, if anything is.
    std::string carry_out(instance_action action, const std::string& called, const values_type& values,
                          engine_core& core) {
        const coded<std::string> key{called};
        instance* const found = instances_.find(key);
        if (action == instance_action::create) {
            return called.empty()     ? "it needs a name"
                   : found != nullptr ? "that name is taken"
                                      : create(key, values, core);
        }
        if (found == nullptr) return "there is none of that name";
        if (action == instance_action::edit) return edit(*found, values, core);
        if (action != instance_action::remove) return "there is no such action";
        dismantle(*found, core);
        erase(*found);
        return {};
    }

    std::string create(coded<std::string> called, const values_type& values, engine_core& core) {
        instance& created = instances_.add(called);
        created.parameters = values;
        std::optional<parts> made;
        if (std::string problem = make_rules(created, made); !made) return erase(created), problem;
        start(created, *std::move(made), core);
        return {};
    }

    // Rules that were about other values of a routed parameter start afresh, having ended under the old parameters.
    // Parameters are swapped and not assigned, because the old rules may refer to what the old ones own.
    std::string edit(instance& edited, values_type other, engine_core& core) {
        std::swap(edited.parameters, other);
        std::optional<parts> made;
        std::string problem = make_rules(edited, made);
        if (made && !(Routes::differs(other, edited.parameters) || ...)) {
            routers_.asking = &edited;
            serve(edited, core, [&] { edited.rules->template adapt_to<revision::edit>(*std::move(made), core); });
            return {};
        }
        std::swap(edited.parameters, other);
        if (!made) return problem;
        dismantle(edited, core);
        edited.parameters = std::move(other);
        start(edited, *std::move(made), core);
        return {};
    }

    // The user's function is given the instance's own parameters, so that its callbacks may refer to them.
    std::string make_rules(instance& target, std::optional<parts>& made) {
        std::string problem;
        const auto make = [&] {
            problem = scenario_.complaint(target.parameters);
            if (problem.empty()) made.emplace(scenario_.make(std::as_const(target.parameters), target.state));
        };
        attempt_to(make, [&] { problem = current_exception_text(); });
        return made || !problem.empty() ? problem : "its rules could not be made";
    }

    void start(instance& started, parts&& made, engine_core& core) {
        (router_for<Routes>().add(started, space_.pool), ...);
        routers_.asking = &started;
        started.rules.emplace(std::move(made), lodging{&space_.pool, instances_.key_of(started).key, &routers_});
        serve(started, core, [&] { started.rules->on_join(core); });
    }

    void dismantle(instance& stopped, engine_core& core) {
        serve(stopped, core, [&] { stopped.rules->stop(core); });
        take_apart(stopped);
    }

    // The rules go first, since their views may sit with the audiences.
    void take_apart(instance& stopped) {
        stopped.rules.reset();
        (router_for<Routes>().remove(stopped), ...);
    }

    void erase(instance& removed) {
        if (last_tidied_ == &removed) last_tidied_ = nullptr;
        instances_.erase(removed);
    }

    workspace space_;
    Scenario scenario_;
    routers routers_{space_};
    roster<std::string, contents> instances_{space_.pool};
    instance* last_tidied_ = nullptr;
    const engine_core* core_ = nullptr;
};

}  // namespace vigil::detail
