// rule(name, pattern): a pattern with its key, its policy and its actions. Each method returns a new rule.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vigil/rule/actions.hpp>
#include <vigil/rule/checks.hpp>

namespace vigil {
namespace detail {

struct key_not_chosen {};

template <pattern Pattern, class Fields = key_not_chosen, class Broadcast = types<>, overlap Policy = overlap::all,
          class... Actions>
struct [[nodiscard]] basic_rule {
    using pattern_type = Pattern;
    using key_fields = Fields;
    using broadcast_types = Broadcast;
    using action_types = types<Actions...>;

    static constexpr overlap policy = Policy;

    std::string name;
    Pattern root;
    tuple<Actions...> actions;
    std::size_t most_pending = std::size_t{1} << 24U;

    template <class... Keys>
    auto per(Keys...) const {
        static_assert(sizeof...(Keys) > 0 && (any_field<Keys> && ...),
                      "per needs fields: declare one as field<&T::member, ...>, or use global().");
        return keyed_on<Keys...>();
    }

    auto global() const { return keyed_on<>(); }

    template <class... Events>
    auto broadcast() const {
        return as<basic_rule<Pattern, Fields, joined<Broadcast, types<Events...>>, Policy, Actions...>>();
    }

    auto skip_past_match() const { return with_policy<overlap::skip_past_match>(); }
    auto one_at_a_time() const { return with_policy<overlap::one_at_a_time>(); }
    auto newest_only() const { return with_policy<overlap::newest_only>(); }
    auto oldest_first() const { return with_policy<overlap::oldest_first>(); }

    basic_rule limit(std::integral auto attempts) const {
        validator{name}.require(attempts > 0, "limit", "needs a positive count");
        return {name, root, actions, static_cast<std::size_t>(attempts)};
    }

    // After a match, the key's further matches for this long are counted instead of reported.
    template <class Rep, class Period>
    auto cooldown(std::chrono::duration<Rep, Period> length) const {
        static_assert(!has<action_types, cooldown_action>, "a rule has one cooldown: keep the one that you mean.");
        const cooldown_action added{{}, to_nanoseconds(length)};
        fixed_span{added.length}.validate(validator{name}, "cooldown");
        return with_action(added);
    }

    template <class Function>
    auto then(Function function) const {
        return with_action(then_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto otherwise(Function function) const {
        return with_action(otherwise_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto emit(Function function) const {
        return with_action(emit_action<Function>{{}, callback{std::move(function)}});
    }

    // Keeps these aggregates for the callbacks, though the pattern does not read their views.
    template <expression... Aggregates>
    auto keep(Aggregates... aggregates) const {
        keep_action<Aggregates...> kept{{}, tuple<Aggregates...>{std::move(aggregates)...}};
        validate_expressions(kept, validator{name});
        return with_action(std::move(kept));
    }

    // How then, emit and observers are attached.
    template <class Action>
    auto with_action(Action action) const {
        return basic_rule<Pattern, Fields, Broadcast, Policy, Actions..., Action>{
            name, root, hana::concat(actions, hana::make_basic_tuple(std::move(action))), most_pending};
    }

private:
    template <class Other>
    Other as() const {
        return {name, root, actions, most_pending};
    }

    template <class... Keys>
    auto keyed_on() const {
        static_assert(std::is_same_v<Fields, key_not_chosen>,
                      "a rule has one key: name all its fields in one per(f, g), or use global() alone.");
        return as<basic_rule<Pattern, types<Keys...>, Broadcast, Policy, Actions...>>();
    }

    template <overlap Chosen>
    auto with_policy() const {
        static_assert(Policy == overlap::all, "a rule has one overlap policy: keep the one that you mean.");
        [[maybe_unused]] const first_misuse<misuses_of_policy<Pattern, Chosen>> verdict{};
        return as<basic_rule<Pattern, Fields, Broadcast, Chosen, Actions...>>();
    }
};

template <class T>
inline constexpr bool is_rule = false;
template <class Pattern, class Fields, class Broadcast, overlap Policy, class... Actions>
inline constexpr bool is_rule<basic_rule<Pattern, Fields, Broadcast, Policy, Actions...>> = true;

template <class T>
concept any_rule = is_rule<T>;

}  // namespace detail

// Throws `error` if a duration or a count cannot be right.
template <class Pattern>
auto rule(std::string name, Pattern root) {
    detail::require_patterns<Pattern>();
    [[maybe_unused]] const detail::first_misuse<detail::misuses_of_pattern<Pattern>> verdict{};
    detail::validate_pattern(root, detail::validator{name});
    return detail::basic_rule<Pattern>{std::move(name), std::move(root), {}};
}

}  // namespace vigil
