// any_engine<Events...>: the engine with a type that can be named, whose rules come and go while it runs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/engine/any_runner.hpp>
#include <vigil/engine/engine.hpp>
#include <vigil/engine/erased_callbacks.hpp>

namespace vigil {
namespace detail {

// A callback may change the rules while they are being walked. So a removed rule falls silent at once, but leaves
// the routes only between events, which is also when an added one joins them, and when one takes new values.
template <class... Events>
class open_parts : public composite<open_parts<Events...>> {
    using owned = std::unique_ptr<any_runner>;

public:
    using events = types<Events...>;

    std::size_t size() const { return rules_.size(); }

    // It is size() if no rule has the name.
    std::size_t position_of(std::string_view name) const {
        const auto found =
            std::find_if(rules_.begin(), rules_.end(), [&](const owned& rule) { return rule->name() == name; });
        return static_cast<std::size_t>(found - rules_.begin());
    }
    any_runner& at(std::size_t position) const { return *rules_[position]; }

    template <class Part>
    runner_of<Part>* runner_at(std::size_t position) const {
        if (position == size()) return nullptr;
        return static_cast<runner_of<Part>*>(at(position).runner_if(&type_token<runner_of<Part>>));
    }

    template <class Part>
    runner_of<Part>* find(std::string_view name) const {
        return runner_at<Part>(position_of(name));
    }

    // In place of the rule of that name, which was last seen at `position`, or else last.
    void put(owned added, std::size_t position, engine_core& core) {
        if (attempts_ != 0 || keys_ != 0) added->reserve(attempts_, keys_);
        if (position = wind_up(added->name(), position, core); position == size()) {
            rules_.push_back(std::move(added));
        } else {
            retire(std::exchange(rules_[position], std::move(added)));
        }
        changed_ = true;
    }

    void remove(std::size_t position, engine_core& core) {
        if (position = wind_up(at(position).name(), position, core); position == size()) return;
        retire(std::move(rules_[position]));
        rules_.erase(rules_.begin() + static_cast<std::ptrdiff_t>(position));
        changed_ = true;
    }

    // Only the last that is asked for between two events is made.
    void adapt(std::size_t position, std::function<void()> adaptation) {
        cancel_adaptation_of(at(position));
        adaptations_.emplace_back(&at(position), std::move(adaptation));
        changed_ = true;
    }

    void apply_changes() {
        if (std::exchange(changed_, false)) rearrange();
    }

    void on_instant(engine_core& core) { has_many_ ? rota_.on_instant(core) : composite<open_parts>::on_instant(core); }
    timestamp soonest_due() { return has_many_ ? rota_.next_due() : this->next_due(); }
    void doubt_deadlines() { rota_.doubt_all(); }

    void for_each(const auto& visit) {
        for (any_runner* rule : running_) visit(*rule);
    }

    template <class Event>
    VIGIL_INLINE void on_event([[maybe_unused]] const Event& event, [[maybe_unused]] engine_core& core) {
        if constexpr (has<events, Event>) {
            const listener& lone = lone_listeners_[index_in<events, Event>];
            if (lone.rule != nullptr) return lone.handle(*lone.rule, &event, core);
            rota_.note_event(index_in<events, Event>);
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

    // For a rule that callbacks may have moved.
    std::size_t follow(std::string_view name, std::size_t position) const {
        return position < size() && at(position).name() == name ? position : position_of(name);
    }

    // From a callback a rule must fall silent at once, so only the host's call lets it report what it holds.
    // Returns where it then is.
    std::size_t wind_up(std::string_view name, std::size_t position, engine_core& core) {
        if (position = follow(name, position); position == size() || core.busy()) return position;
        at(position).end_instances(core);
        return follow(name, position);
    }

    void rearrange() {
        for (const auto& each : std::exchange(adaptations_, {})) each.second();
        running_.clear();
        for (auto& route : routes_) route.clear();
        for (const owned& rule : rules_) {
            running_.push_back(rule.get());
            for (std::size_t type = 0; type < routes_.size(); ++type) {
                if (const auto handler = rule->handler_for(type)) routes_[type].push_back({handler, rule.get()});
            }
        }
        retired_.clear();
        has_many_ = running_.size() > rota::few;
        std::ranges::transform(routes_, lone_listeners_.begin(), [&](const std::vector<listener>& route) {
            return route.size() == 1 && !has_many_ ? route.front() : listener{};
        });
        if (!has_many_) return;
        rota_.start_over(running_.size());
        for (any_runner* rule : running_) rota_.add(*rule, rule->stirred_by());
    }

    void cancel_adaptation_of(const any_runner& rule) {
        std::erase_if(adaptations_, [&](const auto& each) { return each.first == &rule; });
    }

    void retire(owned removed) {
        cancel_adaptation_of(*removed);
        removed->silence();
        retired_.push_back(std::move(removed));
    }

    std::array<listener, sizeof...(Events)> lone_listeners_{};  // where that is a whole route, and there is no rota
    std::array<std::vector<listener>, sizeof...(Events)> routes_;
    std::vector<any_runner*> running_;
    std::vector<owned> rules_;
    std::vector<owned> retired_;
    std::vector<std::pair<const any_runner*, std::function<void()>>> adaptations_;
    rota rota_;
    bool has_many_ = false;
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
        auto added = erase_callbacks(checked(std::move(rule)));
        validator{added.name}.require(!contains(added.name), "its name", "is taken: choose another, or call replace");
        put(std::move(added), size());
    }

    // The new rule takes the old one's place in the order, and goes on with what that holds. Throws `error` if no rule
    // has its name, or if that one holds state and has another shape.
    template <class Rule>
    void replace(Rule rule) {
        auto given = erase_callbacks(checked(std::move(rule)));
        const std::size_t position = position_to_replace(given.name);
        if constexpr (is_made_of_rules<decltype(given)>) {
            auto* const running = this->rules().template runner_at<decltype(given)>(position);
            if (running != nullptr && running->can_adapt_to(given)) {
                this->rules().adapt(position, [running, given = std::move(given), &core = this->core()]() mutable {
                    running->template adapt_to<revision::replacement>(std::move(given), core);
                });
                return commit();
            }
        }
        refuse_to_drop_state_of(this->rules().at(position));
        put(std::move(given), position);
    }

    // Replaces a rule of any shape, whose instances end and whose state is dropped.
    template <class Rule>
    void start_empty(Rule rule) {
        auto given = erase_callbacks(checked(std::move(rule)));
        const std::size_t position = position_to_replace(given.name);
        put(std::move(given), position);
    }

    // Ends the rule's instances, and drops it with its attempts and timers. Returns whether there was one.
    bool remove(std::string_view name) {
        const std::size_t position = this->rules().position_of(name);
        if (position == size()) return false;
        this->rules().remove(position, this->core());
        commit();
        return true;
    }

    bool contains(std::string_view name) const { return this->rules().position_of(name) != size(); }
    std::size_t size() const { return this->rules().size(); }

    void persist(auto& archive) {
        static_assert(for_type<decltype(archive), !std::is_void_v<Archive>>,
                      "an any_engine compiles no code to save its rules: declare it as durable::any_engine<...>.");
        if constexpr (!std::is_void_v<Archive>) basic_engine<open_parts<Events...>>::persist(archive);
    }

private:
    std::size_t position_to_replace(const std::string& name) const {
        const std::size_t position = this->rules().position_of(name);
        validator{name}.require(position != size(), "no rule", "has this name, so none was replaced: call add");
        return position;
    }

    void refuse_to_drop_state_of(any_runner& old) const {
        if (!this->core().busy()) old.tidy(this->core().now);
        if (!old.holds_state(this->core().now)) return;
        raise(error{error_kind::refused, old.name(),
                    "it holds state that a rule of another shape cannot take over, so it was not replaced; change only "
                    "thresholds, durations and what its callbacks do, or call start_empty to drop that state"});
    }

    template <class Rule>
    void put(Rule rule, std::size_t position) {
        auto added = std::make_unique<erased_runner<Rule, types<Events...>, Archive>>(std::move(rule));
        added->on_join(this->core());
        this->rules().put(std::move(added), position, this->core());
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

// So that leaving out the events gets the sentence for one that is not listed.
template <class... Parts>
any_engine(Parts...) -> any_engine<>;

}  // namespace vigil
