// any_engine<Events...>: the engine with a type that can be named, whose rules come and go while it runs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/engine/any_runner.hpp>
#include <vigil/engine/engine.hpp>

namespace vigil {
namespace detail {

// A callback may change the rules while they are being walked. So a removed rule falls silent at once, but leaves
// the routes only between events, which is also when an added one joins them.
template <class... Events>
class open_parts : public composite<open_parts<Events...>> {
    using owned = std::unique_ptr<any_runner>;

public:
    using events = types<Events...>;

    bool contains(std::string_view name) const { return position_of(name) != rules_.size(); }
    std::size_t size() const { return rules_.size(); }

    template <class Part>
    runner_of<Part>* find(std::string_view name) {
        if (!contains(name)) return nullptr;
        return static_cast<runner_of<Part>*>(rules_[position_of(name)]->runner_if(&type_token<runner_of<Part>>));
    }

    // From a callback a rule must fall silent at once, so only the host's call lets it report what it holds.
    void wind_up(std::string_view name, engine_core& core) {
        if (!core.busy() && contains(name)) rules_[position_of(name)]->end_instances(core);
    }

    // In place of the rule of that name, or else last.
    void put(owned added) {
        if (attempts_ != 0 || keys_ != 0) added->reserve(attempts_, keys_);
        const std::size_t position = position_of(added->name());
        if (position == rules_.size()) {
            rules_.push_back(std::move(added));
        } else {
            retire(std::exchange(rules_[position], std::move(added)));
        }
        changed_ = true;
    }

    void remove(std::string_view name) {
        const auto found = rules_.begin() + static_cast<std::ptrdiff_t>(position_of(name));
        if (found == rules_.end()) return;
        retire(std::move(*found));
        rules_.erase(found);
        changed_ = true;
    }

    void apply_changes() {
        if (!std::exchange(changed_, false)) return;
        running_.clear();
        for (auto& route : routes_) route.clear();
        for (const owned& rule : rules_) {
            running_.push_back(rule.get());
            for (std::size_t type = 0; type < routes_.size(); ++type) {
                if (const auto handler = rule->handler_for(type)) routes_[type].push_back({handler, rule.get()});
            }
        }
        retired_.clear();
    }

    void for_each(const auto& visit) {
        for (any_runner* rule : running_) visit(*rule);
    }

    template <class Event>
    VIGIL_INLINE void on_event([[maybe_unused]] const Event& event, [[maybe_unused]] engine_core& core) {
        if constexpr (has<events, Event>) {
            for (const listener& each : routes_[index_in<events, Event>]) each.handle(*each.rule, &event, core);
        }
    }

    template <class Event>
    void load(const Event& event, engine_core& core) {
        static_assert(for_type<Event, has<events, Event>>,
                      "this any_engine does not list this event type: add it to any_engine<...>.");
        for_each([&](any_runner& rule) { rule.load(&event, index_in<events, Event>, core); });
    }

    void reserve(std::size_t attempts, std::size_t keys) {
        attempts_ = attempts;
        keys_ = keys;
        composite<open_parts>::reserve(attempts, keys);
    }

private:
    struct listener {
        any_runner::handler handle;
        any_runner* rule;
    };

    std::size_t position_of(std::string_view name) const {
        const auto found =
            std::find_if(rules_.begin(), rules_.end(), [&](const owned& rule) { return rule->name() == name; });
        return static_cast<std::size_t>(found - rules_.begin());
    }

    void retire(owned removed) {
        removed->silence();
        retired_.push_back(std::move(removed));
    }

    std::array<std::vector<listener>, sizeof...(Events)> routes_;
    std::vector<any_runner*> running_;
    std::vector<owned> rules_;
    std::vector<owned> retired_;
    bool changed_ = false;
    std::size_t attempts_ = 0;
    std::size_t keys_ = 0;
};

// `Archive` is void, unless the rules can be saved.
template <class Archive, class... Events>
class open_engine : public basic_engine<open_parts<Events...>> {
public:
    template <engine_part... Rules>
    explicit(sizeof...(Rules) != 0) open_engine(Rules... rules) : basic_engine<open_parts<Events...>>(std::in_place) {
        (add(std::move(rules)), ...);
    }

    // The rule sees the events after the current one. Throws `error` if its name is taken.
    template <class Rule>
    void add(Rule rule) {
        auto added = checked(std::move(rule));
        validator{added.name}.require(!contains(added.name), "its name", "is taken: choose another, or call replace");
        put(std::move(added));
    }

    // The new rule takes the old one's place in the order, and starts empty. Throws `error` if no rule has its name.
    template <class Rule>
    void replace(Rule rule) {
        auto added = checked(std::move(rule));
        validator{added.name}.require(contains(added.name), "no rule", "has this name, so none was replaced: call add");
        put(std::move(added));
    }

    // Ends the rule's instances, and drops it with its attempts and timers. Returns whether there was one.
    bool remove(std::string_view name) {
        if (!contains(name)) return false;
        this->rules().wind_up(name, this->core());
        this->rules().remove(name);
        commit();
        return true;
    }

    bool contains(std::string_view name) const { return this->rules().contains(name); }
    std::size_t size() const { return this->rules().size(); }

    void persist(auto& archive) {
        static_assert(for_type<decltype(archive), !std::is_void_v<Archive>>,
                      "an any_engine compiles no code to save its rules: declare it as durable::any_engine<...>.");
        if constexpr (!std::is_void_v<Archive>) basic_engine<open_parts<Events...>>::persist(archive);
    }

private:
    template <class Rule>
    void put(Rule rule) {
        auto added = std::make_unique<erased_runner<Rule, types<Events...>, Archive>>(std::move(rule));
        added->on_join(this->core());
        this->rules().wind_up(added->name(), this->core());
        this->rules().put(std::move(added));
        commit();
    }

    void commit() {
        this->core().note_change_by_hand();
        if (this->core().busy()) {
            this->core().unfinished = true;
        } else {
            this->rules().apply_changes();
            this->core().conclude();
        }
    }
};

}  // namespace detail

template <class... Events>
class any_engine : public detail::open_engine<void, Events...> {
public:
    using detail::open_engine<void, Events...>::open_engine;
};

}  // namespace vigil
