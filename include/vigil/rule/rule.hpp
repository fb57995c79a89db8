// rule(name, pattern): a pattern with its key, its policy and its actions. Each method returns a new rule.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vigil/rule/actions.hpp>
#include <vigil/rule/checks.hpp>
#include <vigil/rule/lifecycle_methods.hpp>
#include <vigil/rule/report_methods.hpp>
#include <vigil/rule/warning.hpp>

namespace vigil {
namespace detail {

struct key_not_chosen {};

inline constexpr std::size_t default_limit = std::size_t{1} << 24U;

template <pattern Pattern, class Fields = key_not_chosen, class Broadcast = types<>, overlap Policy = overlap::all,
          class... Actions>
struct [[nodiscard("each method returns a new rule: keep the result, and give that to the engine.")]] basic_rule
    : lifecycle_methods<basic_rule<Pattern, Fields, Broadcast, Policy, Actions...>>,
      report_methods<basic_rule<Pattern, Fields, Broadcast, Policy, Actions...>> {
    using pattern_type = Pattern;
    using key_fields = Fields;
    using broadcast_types = Broadcast;
    using action_types = types<Actions...>;

    static constexpr overlap policy = Policy;

    std::string name;
    Pattern root;
    tuple<Actions...> actions;
    std::size_t most_pending = default_limit;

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

    basic_rule limit(auto attempts) const {
        return {{}, {}, name, root, actions, positive_count(*this, attempts, "limit")};
    }

    template <class Function>
    auto then(Function function) const {
        static_assert(!std::derived_from<Function, action_base>,
                      "publish_to and keep_in give actions, not callbacks: write with_action(publish_to(hub)).");
        return with_action(then_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto otherwise(Function function) const {
        return with_action(otherwise_action<Function>{{}, callback{std::move(function)}});
    }

    template <class Function>
    auto emit(Function function) const {
        return then(emitting(std::move(function)));
    }

    // In a stack, what the rule emits is seen outside as well as by the level above.
    auto exposed() const { return with_setting(*this, exposure{}); }

    template <named Step, class Function>
    auto warn_at(const Step&, Function function) const {
        static_assert(
            in_step < Step::name::text, size_of<places_waiting_at<Pattern, typename Step::name>> != 0 >,
            "no attempt ever waits at this step: give warn_at a step of the pattern that follows the opening one.");
        return with_action(warning_action<typename Step::name, Function>{{}, callback{std::move(function)}});
    }

    // Keeps these aggregates for the callbacks, though the pattern does not read their views.
    template <expression... Aggregates>
    auto keep(Aggregates... aggregates) const {
        keep_action<Aggregates...> kept{{}, tuple<Aggregates...>{std::move(aggregates)...}};
        validate_expressions(kept, validator{name});
        return with_action(std::move(kept));
    }

    // These belong to the pattern, and are declared only to say so.
    auto within(const auto& span) const { refuse_pattern_method(span); }
    auto unless(const auto& forbidden) const { refuse_pattern_method(forbidden); }
    auto where(const auto& test) const { refuse_pattern_method(test); }

    // How then, emit and observers are attached.
    template <class Action>
    auto with_action(Action action) const {
        return basic_rule<Pattern, Fields, Broadcast, Policy, Actions..., Action>{
            {}, {}, name, root, hana::concat(actions, hana::make_basic_tuple(std::move(action))), most_pending};
    }

private:
    template <class Argument>
    static auto refuse_pattern_method(const Argument&) {
        static_assert(for_type<Argument, false>,
                      "within, unless and where belong to the pattern: write rule(\"name\", pattern.within(d)).");
    }

    template <class Other>
    Other as() const {
        return {{}, {}, name, root, actions, most_pending};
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
    return detail::basic_rule<Pattern>{{}, {}, std::move(name), std::move(root), {}};
}

template <class First, class... Others>
    requires(detail::pattern<First> || (sizeof...(Others) > 1 && (detail::pattern<Others> || ...)))
auto rule(const First&, const Others&...) {
    static_assert(detail::for_type<First, false>,
                  "a rule has a name and one pattern: write rule(\"name\", sequence(a, b)).");
}

}  // namespace vigil
