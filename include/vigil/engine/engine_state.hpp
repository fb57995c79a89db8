// An engine's clock, and the order in which events, deadlines, emitted events and errors are dealt with.
#pragma once

#include <chrono>
#include <utility>
#include <vigil/core/engine_core.hpp>
#include <vigil/engine/admission.hpp>

namespace vigil::detail {

// A host may call advance_to before every event, so most calls skip the tidying.
inline constexpr std::chrono::milliseconds tidy_interval{100};

// One type for every engine, where a lambda would have std::function compiled again for each.
struct bound_call {
    void* subject;
    void (*call)(void*);

    void operator()() const { call(subject); }
};

// `Rules` holds the runners. It routes an event to them, and visits them in order. It may remember their deadlines
// for soonest_due(), which no callback may call, so it is told when anything but an event or an instant moves one.
template <class Rules>
struct engine_state {
    engine_core core;
    Rules rules;
    admission door;
    timestamp requested = dawn;  // by advance_to
    timestamp next_tidy = dawn;

    template <class... Arguments>
    explicit engine_state(Arguments&&... arguments) : rules(std::forward<Arguments>(arguments)...) {
        core.finish = bound_call{this, [](void* self) { static_cast<engine_state*>(self)->finish(); }};
        rules.on_join(core);
    }

    template <class Event>
    void take(const Event& event, timestamp time) {
        if (time < core.now || time >= core.quiet_until || core.busy()) [[unlikely]]
            return take_with_care(detached(event), time);
        core.now = time;
        rules.on_event(event, core);
    }

    // Does what callbacks asked for, and gives errors to the host's handler. Those with none are left to be raised.
    [[gnu::noinline]] void catch_up() {
        if (core.busy()) return;
        drain();
        while (requested > core.now) {
            run_until(requested);
            tidy();
        }
        core.unfinished = false;
        if (core.faults.needs_raising()) core.faults.hand_over();
    }

    void tidy() {
        next_tidy = later_by(core.now, tidy_interval);
        rules.tidy(core.now);
    }

    void persist(auto& archive) {
        rules.doubt_deadlines();
        door.persist(archive, core);
        rules.persist(archive, core);
        if (!archive.restoring()) return;
        core.quiet_until = requested = next_tidy = dawn;
        core.faults.discard();  // filing an attempt repeats the errors that it had at the time
    }

private:
    // It finishes the job, so that the usual path keeps nothing across a call and has the event in registers.
    template <class Event>
    [[gnu::noinline]] void take_with_care(const Event& event, timestamp time) {
        if (core.busy() || !door.accepts(time, core.now)) [[unlikely]]
            return take_anyway(event, time);
        run_until(time);
        dispatch(event);
    }

    // For an event from a callback or with a bad time.
    template <class Event>
    [[gnu::noinline]] void take_anyway(const Event& event, timestamp time) {
        if (!core.busy()) {
            if (door.excuses({event, time, core.now}, core)) dispatch(event);
        } else if constexpr (has<typename Rules::events, Event>) {
            core.post(event);
        }
    }

    // Visits every deadline on the way, and finishes what each instant emits before the next.
    [[gnu::noinline]] void run_until(timestamp time) {
        timestamp due = core.now == dawn ? time : rules.soonest_due();
        for (; due <= time && due != never; due = rules.soonest_due()) {
            core.now = due;
            rules.on_instant(core);
            if (core.unfinished) drain();
        }
        core.now = time;
        core.quiet_until = sooner(due, door.horizon(time));
    }

    [[gnu::noinline]] void drain() {
        for (rules.apply_changes(); !core.waiting.empty(); rules.apply_changes()) {
            const parcel next = core.waiting.take();
            core.depth = next.depth();
            core.origin = next.origin();
            next.visit<typename Rules::events>([&](const auto& event) { dispatch(event); });
        }
        core.depth = 0;
        core.origin = nullptr;
    }

    template <class Event>
    [[gnu::noinline]] void dispatch(const Event& event) {
        rules.on_event(event, core);
    }

    void finish() {
        if (core.busy()) return;
        catch_up();
        if (core.faults.needs_raising()) core.faults.raise_any();
    }
};

}  // namespace vigil::detail
