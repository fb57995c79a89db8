// The methods that engine and any_engine share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/event_time.hpp>
#include <vigil/engine/arrays.hpp>
#include <vigil/engine/engine_state.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/pattern/span.hpp>
#include <vigil/rule/actions.hpp>

namespace vigil::detail {

template <class Input, class Heard>
concept range_of_events = event_range<Input> && !has<Heard, std::remove_const_t<Input>>;

// Not of variants: asking each for its type ahead of time costs what the foresight gains.
template <class Input, class Heard>
concept array_of_events =
    std::ranges::contiguous_range<Input> && std::ranges::sized_range<Input> &&
    range_of_events<std::remove_reference_t<Input>, Heard> && has<Heard, std::ranges::range_value_t<Input>>;

template <class Input, class Heard>
concept points_to_event = !has<Heard, Input> && has<Heard, std::remove_cvref_t<decltype(*std::declval<Input&>())>>;

// Visits the events of an event, a variant or a range. `after_each` follows each element of a range.
template <class Heard, class Input>
void for_each_event_in(Input& input, const auto& visit, [[maybe_unused]] const auto& after_each) {
    if constexpr (is_kind<std::remove_const_t<Input>, std::variant>) {
        std::visit([&](const auto& event) { for_each_event_in<Heard>(event, visit, after_each); }, input);
    } else if constexpr (range_of_events<Input, Heard>) {
        for (const auto& each : input) {
            for_each_event_in<Heard>(each, visit, after_each);
            after_each();
        }
    } else {
        static_assert(!points_to_event<std::remove_const_t<Input>, Heard>,
                      "an engine takes the event, not a pointer or an optional: write push(*event).");
        static_assert(!pattern<std::remove_const_t<Input>>,
                      "an engine takes an event, not the step that names it: write push(Order{...}).");
        visit(input);
    }
}

template <class Rules>
class basic_engine {
public:
    // An event, a std::variant of events, or a range of either. Errors come once all of it has been taken.
    template <class Input>
    void push(Input&& input) {
        if constexpr (array_of_events<Input, typename Rules::events> && requires { rules().misses_cache(); }) {
            take_array<std::ranges::range_value_t<Input>>({std::ranges::data(input), std::ranges::size(input)});
        } else {
            for_each_event(input, [&](const auto& event) { state_->take(event, time_of(event)); });
        }
        core().conclude();
    }

    template <class Input, class Time>
    void push(const Input& input, Time time) {
        for_each_event(input, [&](const auto& event) { state_->take(event, to_timestamp(time)); });
        core().conclude();
    }

    // Fills the latest() and last(n) views that take these events. No attempt sees them, and the clock stays.
    template <class Input>
    void load(Input&& input) {
        if (core().busy())
            raise(error{error_kind::invalid_rule, core().acting_rule(),
                        "load cannot be called from a callback; push instead"});
        for_each_event(input, [&](const auto& event) {
            rules().load(event, core());
            rules().doubt_deadlines();
        });
        core().conclude();
    }

    template <class Time>
    void advance_to(Time time) {
        const timestamp wanted = to_timestamp(time);
        if (wanted < sooner(core().quiet_until, state_->next_tidy) && !core().busy()) {
            core().now = std::max(core().now, wanted);
            return;
        }
        state_->requested = std::max(state_->requested, wanted);
        core().unfinished = true;
        core().conclude();
    }

    // Ends every instance, and makes the reports that are being held: the last call before a host shuts down.
    void end_instances() {
        refuse_in_callback("end_instances");
        rules().end_instances(core());
        rules().doubt_deadlines();
        core().conclude();
    }

    // When advance_to next has something to do.
    std::optional<timestamp> next_deadline() const {
        return if_ever(core().busy() ? rules().next_due() : rules().soonest_due());
    }

    // Nothing until the first event or advance_to.
    std::optional<timestamp> now() const { return if_started(core().now); }

    std::size_t pending_attempts() const { return rules().pending(core().now); }

    // Each rule counts its own keys, and the rows of its tables.
    std::size_t live_keys() const {
        if (!core().busy()) state_->tidy();
        return rules().keys(core().now);
    }

    std::vector<rule_statistics> statistics() const {
        if (!core().busy()) state_->tidy();
        std::vector<rule_statistics> list;
        rules().list_statistics(core().now, list);
        return list;
    }

    std::vector<pending_attempt> progress() const {
        std::vector<pending_attempt> list;
        rules().list_pending(core(), list);
        return list;
    }

    // The running scenario, broker or agents that were made from this part. The handle lasts as long as they do.
    template <class Part>
    typename Part::handle operator[](const Part& part) {
        auto* const runner = rules().template find<Part>(part.name);
        validator{part.name}.require(runner != nullptr, "this engine", "runs nothing of that name and type");
        return {*runner, core()};
    }

    std::uint64_t late_events() const { return state_->door.late_count; }

    // Makes room in each rule, so that no event pays for growth.
    void reserve(std::size_t attempts, std::size_t keys) {
        refuse_in_callback("reserve");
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

    // For durable::save and restore.
    void persist(auto& archive) {
        refuse_in_callback("save or restore");
        state_->persist(archive);
    }

protected:
    template <class... Arguments>
    explicit basic_engine(std::in_place_t, Arguments&&... arguments)
        : state_(std::make_unique<engine_state<Rules>>(std::forward<Arguments>(arguments)...)) {}

    engine_core& core() const { return state_->core; }
    Rules& rules() const { return state_->rules; }

private:
    friend struct engine_access;

    template <class Input>
    void for_each_event(Input& input, const auto& visit) {
        for_each_event_in<typename Rules::events>(input, visit, [&] { after_each_in_range(); });
    }

    VIGIL_INLINE void after_each_in_range() {
        if (!core().unfinished) [[likely]]
            return;
        state_->catch_up();
        core().unfinished = core().unfinished || core().faults.needs_raising();
    }

    template <class Event>
    void take_array(std::span<const Event> all) {
        const auto take = [&](const Event& event) VIGIL_INLINED {
            state_->take(event, time_of(event));
            after_each_in_range();
        };
        if constexpr (Rules::template can_sift<Event>) {
            for_each_sifted(all, rules(), core(), take);
        } else {
            for_each_foreseen(all, rules(), take);
        }
    }

    void refuse_in_callback(std::string_view method) const {
        validator{core().acting_rule()}.require(!core().busy(), method, "cannot be called from a callback");
    }

    // Behind a pointer, because its parts point at each other and the engine must be movable.
    std::unique_ptr<engine_state<Rules>> state_;
};

}  // namespace vigil::detail
