// The methods of a rule that start and end its instance for a key. Of several ends, the first to come counts.
#pragma once

#include <concepts>
#include <utility>
#include <vigil/rule/lifecycle.hpp>
#include <vigil/rule/settings.hpp>

namespace vigil::detail {

template <class Rule>
class lifecycle_methods {
public:
    template <class Step>
    auto start_on(Step step) const {
        return with_step<start_on_action>(std::move(step));
    }

    template <class Step>
    auto end_on(Step step) const {
        return with_step<end_on_action>(std::move(step));
    }

    auto end_after(std::integral auto matches) const {
        return with_setting(self(), match_quota{{}, positive_count(self(), matches, "end_after")});
    }

    template <clock_span Span>
    auto end_after(Span span) const {
        return with_setting(self(),
                            lifespan_action<span_for<Span>>{{}, valid_span(self(), std::move(span), "end_after")});
    }

    template <class Duration>
    auto end_at(std::chrono::sys_time<Duration> time) const {
        return self().with_action(period_action<time_before>{{}, {to_timestamp(time)}, end_cause::time_up});
    }

    template <timetable Schedule>
    auto end_at(Schedule schedule) const {
        return self().with_action(
            cut_action<span_for<Schedule>>{{}, valid_span(self(), std::move(schedule), "end_at")});
    }

    template <class View>
    auto end_when_empty(const View& view) const {
        static_assert(View::window_type::timed && !View::is_earlier,
                      "only a view with last(d) or batch(d), and without earlier(), empties: give it one of those.");
        emptied_action<View> emptied{{}, view};
        validate_expressions(emptied, validator{self().name});
        return self().with_action(std::move(emptied));
    }

    // The rule is off outside the period, and its instances end when the period does.
    template <periodic Period>
    auto during(Period period) const {
        return self().with_action(period_action<Period>{{}, std::move(period), end_cause::period_over});
    }

    auto max_instances(auto count) const {
        return with_setting(self(), instance_quota{{}, positive_count(self(), count, "max_instances")});
    }

    template <class Function>
    auto on_end(Function function) const {
        return self().with_action(on_end_action<Function>{{}, callback{std::move(function)}});
    }

private:
    template <template <class> class Action, class Step>
    auto with_step([[maybe_unused]] Step step) const {
        static_assert(
            reads_own_event_only<Step>,
            "start_on and end_on take a lone event whose condition reads only that event: let a rule emit one.");
        if constexpr (reads_own_event_only<Step>) {
            return self().with_action(Action<Step>{{}, std::move(step)});
        } else {
            return self();  // spares the user more errors
        }
    }

    const Rule& self() const { return static_cast<const Rule&>(*this); }
};

}  // namespace vigil::detail
