// The two ways to run the rule of a wait: on an attempt that the agent holds, or in a detector with its indexes.
#pragma once

#include <string>
#include <utility>
#include <vigil/agent/saved_states.hpp>
#include <vigil/agent/wait_rule.hpp>
#include <vigil/engine/detector.hpp>
#include <vigil/engine/standing.hpp>

namespace vigil::detail::agents {

// Tells the stepper that a wait is over. With `every` a wait has several attempts, and fails with the last of them.
template <class Stepper, class State>
struct waker : stoppable {
    static constexpr attention observes = attention::counts;

    Stepper* stepper;

    void on_match(const auto& found, engine_core& core) const { stepper->template on_matched<State>(found, core); }
    void on_failure(const auto& failed, engine_core& core) const {
        stepper->template on_unmatched<State>(failed, core);
    }

    VIGIL_INLINE static void on_moved(auto& attempt, outcome heard, const auto& host) {
        if (heard.failed() && attempt.home->count == 1) report_failure(attempt, heard, host);
    }

    static void report_failure(auto& attempt, outcome heard, const auto& host) {
        host.running.report_failure(attempt.bound, host.core, host.key(), heard.why(), standing_of(attempt, host).step);
    }

    static void on_start(const auto&...) {}
    static void on_event(const auto&...) {}
    static void on_instant(const auto&...) {}
    static void on_opened(const auto&...) {}
    static void on_split(const auto&...) {}
    static void on_dropped(const auto&...) {}
    static void on_refused(const auto&...) {}
};

template <class Rule, class Waker>
using woken = decltype(std::declval<Rule>().with_action(std::declval<Waker>()));

template <class Rule, class Waker>
class resident_wait {
    using rule_type = woken<Rule, Waker>;
    using id = typename keying_of<Rule>::key;
    using attempt = enclosed<typename Rule::pattern_type>;

    struct look : rule_host<rule_type> {
        arrival_number number;

        arrival_number arrival() const { return number; }
        static bool may_bind() { return true; }
    };

public:
    resident_wait(const Rule& given, Waker told, const lodging& home) : running_(given.with_action(told), home) {}

    static void with_detector(const auto&) {}

    // Returns whether the attempt was opened.
    bool begin(const auto& beginning, attempt& held, engine_core& core) {
        look host{{running_, core, beginning.agent}, ++arrivals_};
        const outcome heard = open(running_.root(), held.state, beginning, root_context<true>(held.bound, host));
        if (heard.completed()) host.report_match(held.bound);
        return heard.bound();
    }

    template <class Input>
    VIGIL_INLINE void show(const Input& input, const id& agent, attempt& held, engine_core& core) {
        look host{{running_, core, &agent}, ++arrivals_};
        const outcome heard = running_.root().on_input(held.state, input, root_context<false>(held.bound, host));
        if (heard.completed()) {
            host.report_match(held.bound);
        } else if (heard.failed()) {
            Waker::report_failure(held, heard, host);
        }
    }

    [[gnu::noinline]] void end(const id& agent, attempt& held, engine_core& core) {
        show(wait_ends<id>{&agent}, agent, held, core);
    }

    // The agent's own timer stands in for the attempt's.
    VIGIL_INLINE timestamp due_of([[maybe_unused]] const id& agent, [[maybe_unused]] attempt& held,
                                  [[maybe_unused]] engine_core& core) {
        if constexpr (plan<Rule>::timers == 0) {
            return never;
        } else {
            return standing_of(held, rule_host<rule_type>{running_, core, &agent}).due;
        }
    }

    std::string shape(auto& archive) const { return archive.shape_of(running_.rule); }
    void persist_lists(auto& archive, engine_core&) { archive.greatest(arrivals_); }

private:
    running_rule<rule_type> running_;
    arrival_number arrivals_ = 0;
};

template <class Rule, class Waker>
class indexed_wait {
    using id = typename keying_of<Rule>::key;

public:
    indexed_wait(const Rule& given, Waker told, const lodging& home) : detector_(given.with_action(told), home) {}

    VIGIL_INLINE void with_detector(const auto& use) { use(detector_); }

    // Returns whether an attempt is now pending.
    bool begin(const auto& beginning, auto&, engine_core& core) {
        const std::size_t before = detector_.pending(core.now);
        detector_.on_event(beginning, core);
        return detector_.pending(core.now) != before;
    }

    [[gnu::noinline]] void end(const id& agent, auto&, engine_core& core) {
        detector_.on_event(wait_ends<id>{&agent}, core);
    }

    std::string shape(auto& archive) const { return detector_.shape(archive) + " +indexed"; }
    void persist_lists(auto& archive, engine_core& core) { detector_.persist_lists(archive, core); }

private:
    detector<woken<Rule, Waker>> detector_;
};

// What one state of a kind needs for its pattern, which for most states is nothing.
template <class Plan, class Stepper, class State, class Wait = typename Plan::template entry<State>>
struct pattern_wait {
    using resident_events = types<>;
    using indexed_events = types<>;
    using loadable_events = types<>;

    static constexpr bool resides = false;

    pattern_wait(const auto&...) {}
    static void with_detector(const auto&) {}
    static std::string shape(auto&) { return shape_of_wait(std::type_identity<Wait>{}); }
    static void persist_lists(auto&, engine_core&) {}
};

template <class Rule, class Waker>
using wait_for_rule = std::conditional_t<is_resident<Rule>, resident_wait<Rule, Waker>, indexed_wait<Rule, Waker>>;

template <class Plan, class Stepper, class State, auto Source>
struct pattern_wait<Plan, Stepper, State, watching<Source>>
    : wait_for_rule<typename Plan::template rule_in<State>, waker<Stepper, State>> {
    using rule_type = typename Plan::template rule_in<State>;

    static constexpr bool resides = is_resident<rule_type>;

    template <class Event>
    using if_outside = types_if<!std::is_base_of_v<wait_ends<typename Plan::id>, Event>, Event>;

    using events = flat_map<typename plan<rule_type>::events, if_outside>;
    using resident_events = std::conditional_t<resides, events, types<>>;
    using indexed_events = std::conditional_t<resides, types<>, events>;
    using loadable_events = typename plan<rule_type>::loadable_events;

    pattern_wait(workspace& space, const typename Plan::machine& settings, Stepper* stepper)
        : wait_for_rule<rule_type, waker<Stepper, State>>(Plan::template rule_for<State>(space.name, settings),
                                                          {{}, stepper}, lodging{&space.pool}) {}
};

}  // namespace vigil::detail::agents
