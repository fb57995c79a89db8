// What engine and any_engine share: the clock, the order in which things happen, and the error model.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/event_time.hpp>
#include <vigil/engine/admission.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/pattern/span.hpp>
#include <vigil/rule/actions.hpp>

namespace vigil::detail {

// `Rules` holds the detectors. It routes an event to them, and visits them in order.
template <class Rules>
class basic_engine {
public:
    // An event, a std::variant of events, or a range of either. Errors come once all of it has been taken.
    template <class Input>
    void push(Input&& input) {
        for_each_event(input, [&](const auto& event) { take(event, time_of(event)); });
        conclude();
    }

    template <class Input, class Duration>
    void push(const Input& input, std::chrono::sys_time<Duration> time) {
        for_each_event(input, [&](const auto& event) { take(event, to_timestamp(time)); });
        conclude();
    }

    // Fills the latest() and last(n) views that take these events. No attempt sees them, and the clock stays.
    template <class Input>
    void load(Input&& input) {
        if (core().busy())
            raise(error{error_kind::invalid_rule, core().acting_rule(),
                        "load cannot be called from a callback; push instead"});
        for_each_event(input, [&](const auto& event) { rules().load(event, core()); });
        conclude();
    }

    template <class Duration>
    void advance_to(std::chrono::sys_time<Duration> time) {
        const timestamp wanted = to_timestamp(time);
        if (wanted < sooner(core().quiet_until, state_->next_tidy) && !core().busy()) {
            core().now = std::max(core().now, wanted);
            return;
        }
        state_->requested = std::max(state_->requested, wanted);
        core().unfinished = true;
        conclude();
    }

    // When advance_to next has something to do.
    std::optional<timestamp> next_deadline() const {
        const timestamp due = next_due();
        return due != never ? std::optional{due} : std::nullopt;
    }

    // Nothing until the first event or advance_to.
    std::optional<timestamp> now() const { return core().now != dawn ? std::optional{core().now} : std::nullopt; }

    std::size_t pending_attempts() const {
        return sum_over_rules([&](auto& rule) { return rule.pending(core().now); });
    }

    // Each rule counts its own keys, and the rows of its tables.
    std::size_t live_keys() const {
        if (!core().busy()) tidy();
        return sum_over_rules([&](auto& rule) { return rule.keys(core().now); });
    }

    std::vector<rule_statistics> statistics() const {
        if (!core().busy()) tidy();
        std::vector<rule_statistics> list;
        rules().for_each([&](auto& rule) { list.push_back(rule.statistics(core().now)); });
        return list;
    }

    std::vector<pending_attempt> progress() const {
        std::vector<pending_attempt> list;
        rules().for_each([&](auto& rule) { rule.list_pending(core(), list); });
        return list;
    }

    std::uint64_t late_events() const { return state_->door.late_count; }

    // Makes room in each rule, so that no event pays for growth.
    void reserve(std::size_t attempts, std::size_t keys) {
        if (core().busy())
            raise(error{error_kind::invalid_rule, core().acting_rule(), "reserve cannot be called from a callback"});
        rules().reserve(attempts, keys);
    }

    void on_error(std::function<void(const error&)> handler) { core().faults.set_handler(std::move(handler)); }

    void on_late(std::function<void(const late_event&)> handler) {
        state_->door.late_handler = std::move(handler);
        state_->door.takes_late_as_now = false;
    }

    void take_late_as_now() { state_->door.takes_late_as_now = true; }

    template <class Rep, class Period>
    void max_time_ahead(std::chrono::duration<Rep, Period> span) {
        validator{}.require(span > span.zero(), "max_time_ahead", "needs a positive duration");
        state_->door.most_ahead = to_nanoseconds(span);
        core().quiet_until = dawn;
    }

    void max_chain_depth(std::size_t depth) { core().depth_limit = depth; }

protected:
    template <class... Arguments>
    explicit basic_engine(std::in_place_t, Arguments&&... arguments)
        : state_(std::make_unique<state>(std::forward<Arguments>(arguments)...)) {}

    engine_core& core() const { return state_->core; }
    Rules& rules() const { return state_->rules; }

private:
    // Behind a pointer, because its parts point at each other and the engine must be movable.
    struct state {
        template <class... Arguments>
        explicit state(Arguments&&... arguments) : rules(std::forward<Arguments>(arguments)...) {}

        engine_core core;
        Rules rules;
        admission door;
        timestamp requested = dawn;  // by advance_to
        timestamp next_tidy = dawn;  // a host may call advance_to before every event, so most calls skip that
    };

    template <class Input>
    void for_each_event(Input& input, const auto& visit) {
        if constexpr (is_variant<std::remove_const_t<Input>>) {
            std::visit([&](const auto& event) { for_each_event(event, visit); }, input);
        } else if constexpr (event_range<Input> && !has<typename Rules::events, std::remove_const_t<Input>>) {
            for (const auto& each : input) {
                for_each_event(each, visit);
                if (core().unfinished) [[unlikely]]
                    catch_up();
            }
        } else {
            visit(input);
        }
    }

    template <class Event>
    void take(const Event& event, timestamp time) {
        state& self = *state_;
        if (time < self.core.now || time >= self.core.quiet_until || self.core.busy()) [[unlikely]] {
            if (!move_clock_to(time) && !take_anyway(detached(event), time)) return;
        } else {
            self.core.now = time;
        }
        self.rules.dispatch(event, self.core);
    }

    [[gnu::noinline]] bool move_clock_to(timestamp time) {
        if (core().busy() || !state_->door.accepts(time, core().now)) return false;
        run_until(time);
        return true;
    }

    // For an event from a callback or with a bad time. Returns whether it is to be taken all the same.
    template <class Event>
    [[gnu::noinline]] bool take_anyway(const Event& event, timestamp time) {
        if (!core().busy()) return state_->door.excuses({event, time, core().now}, core());
        if constexpr (has<typename Rules::events, Event>) core().post(event);
        return false;
    }

    // Visits every deadline on the way, and finishes what each instant emits before the next.
    [[gnu::noinline]] void run_until(timestamp time) {
        timestamp due = next_due();
        for (; due <= time && due != never; due = next_due()) {
            core().now = due;
            rules().for_each([&](auto& rule) { rule.on_instant(core()); });
            if (core().unfinished) drain();
        }
        core().now = time;
        core().quiet_until = sooner(due, state_->door.horizon(time));
    }

    [[gnu::noinline]] void drain() {
        for (rules().apply_changes(); !core().waiting.empty(); rules().apply_changes()) {
            const parcel next = core().waiting.take();
            core().depth = next.depth();
            for_each_type<typename Rules::events>([&]<class Event> {
                if (const Event* event = next.get_if<Event>()) dispatch_waiting(*event);
            });
        }
        core().depth = 0;
    }

    template <class Event>
    [[gnu::noinline]] void dispatch_waiting(const Event& event) {
        rules().dispatch(event, core());
    }

    // Does what callbacks asked for, and gives errors to the host's handler.
    [[gnu::noinline]] void catch_up() {
        if (core().busy()) return;
        drain();
        while (state_->requested > core().now) {
            run_until(state_->requested);
            tidy();
        }
        core().faults.hand_over();
        core().unfinished = core().faults.needs_raising();
    }

    VIGIL_INLINE void conclude() {
        if (core().unfinished) [[unlikely]]
            finish();
    }

    [[gnu::noinline]] void finish() {
        if (core().busy()) return;
        catch_up();
        core().unfinished = false;
        core().faults.raise_any();
    }

    timestamp next_due() const {
        timestamp due = never;
        rules().for_each([&](auto& rule) { due = sooner(due, rule.next_due()); });
        return due;
    }

    void tidy() const {
        state_->next_tidy = later_by(core().now, std::chrono::milliseconds{100});
        rules().for_each([&](auto& rule) { rule.tidy(core().now); });
    }

    std::size_t sum_over_rules(const auto& count) const {
        std::size_t total = 0;
        rules().for_each([&](auto& rule) { total += count(rule); });
        return total;
    }

    std::unique_ptr<state> state_;
};

}  // namespace vigil::detail
