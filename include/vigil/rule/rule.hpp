// rule(name, pattern): a pattern with its key, its policy and its actions. Each method returns a new rule.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <vigil/rule/actions.hpp>
#include <vigil/rule/checks.hpp>
#include <vigil/rule/lifecycle.hpp>
#include <vigil/rule/report.hpp>
#include <vigil/rule/warning.hpp>

namespace vigil {
namespace detail {

struct key_not_chosen {};

template <pattern Pattern, class Fields = key_not_chosen, class Broadcast = types<>, overlap Policy = overlap::all,
          class... Actions>
struct [[nodiscard("each method returns a new rule: keep the result, and give that to the engine.")]] basic_rule {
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

    basic_rule limit(auto attempts) const { return {name, root, actions, positive(attempts, "limit")}; }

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
    auto exposed() const { return with_setting(exposure{}); }

    template <named Step, class Function>
    auto warn_at(const Step&, Function function) const {
        static_assert(
            in_step < Step::name::text, size_of<places_waiting_at<Pattern, typename Step::name>> != 0 >,
            "no attempt ever waits at this step: give warn_at a step of the pattern that follows the opening one.");
        return with_action(warning_action<typename Step::name, Function>{{}, callback{std::move(function)}});
    }

    // Lifecycle: an instance of the rule for a key starts and ends. Of several ends, the first to come counts.

    template <class Step>
    auto start_on(Step step) const {
        return with_step<start_on_action>(std::move(step));
    }

    template <class Step>
    auto end_on(Step step) const {
        return with_step<end_on_action>(std::move(step));
    }

    auto end_after(std::integral auto matches) const {
        return with_setting(match_quota{{}, positive(matches, "end_after")});
    }

    template <clock_span Span>
    auto end_after(Span span) const {
        return with_setting(lifespan_action<span_for<Span>>{{}, valid(std::move(span), "end_after")});
    }

    template <class Duration>
    auto end_at(std::chrono::sys_time<Duration> time) const {
        return with_action(period_action<time_before>{{}, {to_timestamp(time)}, end_cause::time_up});
    }

    template <timetable Schedule>
    auto end_at(Schedule schedule) const {
        return with_action(cut_action<span_for<Schedule>>{{}, valid(std::move(schedule), "end_at")});
    }

    template <class View>
    auto end_when_empty(const View& view) const {
        static_assert(View::window_type::timed && !View::is_earlier,
                      "only a view with last(d) or batch(d), and without earlier(), empties: give it one of those.");
        emptied_action<View> emptied{{}, view};
        validate_expressions(emptied, validator{name});
        return with_action(std::move(emptied));
    }

    // The rule is off outside the period, and its instances end when the period does.
    template <periodic Period>
    auto during(Period period) const {
        return with_action(period_action<Period>{{}, std::move(period), end_cause::period_over});
    }

    auto max_instances(auto count) const { return with_setting(instance_quota{{}, positive(count, "max_instances")}); }

    template <class Function>
    auto on_end(Function function) const {
        return with_action(on_end_action<Function>{{}, callback{std::move(function)}});
    }

    // Reports: each stands for the key's matches since the last.

    template <class Function>
    auto report(Function function) const {
        return with_action(report_action<Function>{{}, callback{std::move(function)}});
    }

    auto report_every(std::integral auto matches) const {
        return with_setting(report_count{{}, positive(matches, "report_every")});
    }

    template <clock_span Span>
    auto report_every(Span span) const {
        return with_setting(report_delay<span_for<Span>>{{}, valid(std::move(span), "report_every")});
    }

    auto report_every(std::integral auto matches, clock_span auto span) const {
        return report_every(matches).report_every(std::move(span));
    }

    auto report_at_most(auto reports) const {
        return with_setting(report_quota{{}, positive(reports, "report_at_most")});
    }

    auto report_at_end() const { return with_setting(final_report{}); }

    // After a match, the key's further matches for this long are counted instead of acted on.
    template <class Span>
    auto cooldown(Span span) const {
        static_assert(clock_span<Span>, "cooldown needs a span of time: pass one such as 500ms, or a schedule.");
        return with_setting(cooldown_action<span_for<Span>>{{}, valid(std::move(span), "cooldown")});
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
            name, root, hana::concat(actions, hana::make_basic_tuple(std::move(action))), most_pending};
    }

private:
    template <class Argument>
    static auto refuse_pattern_method(const Argument&) {
        static_assert(for_type<Argument, false>,
                      "within, unless and where belong to the pattern: write rule(\"name\", pattern.within(d)).");
    }

    template <class Setting>
    auto with_setting(Setting setting) const {
        static_assert(!(is_same_kind<Setting, Actions> || ...),
                      "the rule has this setting already: keep the one that you mean.");
        return with_action(std::move(setting));
    }

    std::size_t positive(auto given, std::string_view what) const {
        const auto count = as_count(given);
        validator{name}.require(count > 0, what, "needs a positive count");
        return static_cast<std::size_t>(count);
    }

    auto valid(clock_span auto given, std::string_view what) const {
        auto span = as_span(std::move(given));
        span.validate(validator{name}, what);
        return span;
    }

    template <template <class> class Action, class Step>
    auto with_step([[maybe_unused]] Step step) const {
        static_assert(
            reads_own_event_only<Step>,
            "start_on and end_on take a lone event whose condition reads only that event: let a rule emit one.");
        if constexpr (reads_own_event_only<Step>) {
            return with_action(Action<Step>{{}, std::move(step)});
        } else {
            return *this;  // spares the user more errors
        }
    }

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

template <class First, class... Others>
    requires(detail::pattern<First> || (sizeof...(Others) > 1 && (detail::pattern<Others> || ...)))
auto rule(const First&, const Others&...) {
    static_assert(detail::for_type<First, false>,
                  "a rule has a name and one pattern: write rule(\"name\", sequence(a, b)).");
}

}  // namespace vigil
