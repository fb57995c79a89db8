// Where an event keeps its time.
#pragma once

#include <vigil/core/field.hpp>
#include <vigil/core/time.hpp>

namespace vigil::detail {

// The customisation point: a function `event_time(const Event&)` in the event's namespace.
template <class Event>
concept has_time_function = requires(const Event& event) { event_time(event); };

template <class Event>
concept has_time_member = reads<&Event::time, Event> && is_system_time<field_value<field_t<&Event::time>, Event>>;

template <class Event>
concept stamped = has_time_function<Event> || has_time_member<Event>;

template <class Event>
timestamp time_of(const Event& event) {
    static_assert(for_type<Event, stamped<Event>>,
                  "this event has no `time` member that is a timestamp: define event_time(const Event&) beside its "
                  "type, or call push(event, time).");
    if constexpr (has_time_function<Event>) {
        static_assert(for_type<Event, is_system_time<decltype(event_time(event))>>,
                      "event_time must return a point in time: return a timestamp or any std::chrono::sys_time.");
        return to_timestamp(event_time(event));
    } else if constexpr (has_time_member<Event>) {
        return to_timestamp(field_t<&Event::time>{}(event));
    } else {
        return {};
    }
}

}  // namespace vigil::detail
