// The times of a reader's events, and how they reach an engine.
#pragma once

#include <vigil/core/event_time.hpp>
#include <vigil/record/reader.hpp>

#include <concepts>
#include <optional>
#include <variant>

namespace vigil::record {

// A call of advance_to(), among the events of a journal.
struct clock_advance {
    timestamp time;

    bool operator==(const clock_advance&) const = default;
};

namespace detail {

// Calls visit with the event, or with the one that a variant holds.
decltype(auto) with_event(const auto& event, auto visit) { return visit(event); }

template <class... Events>
decltype(auto) with_event(const std::variant<Events...>& any, auto visit) {
    return std::visit(visit, any);
}

// The time that was recorded beside the latest event, which only journals do.
std::optional<timestamp> stamp_of(const event_reader auto& reader) {
    if constexpr (requires { reader.stamp(); }) {
        return reader.stamp();
    } else {
        return std::nullopt;
    }
}

// The time of the event that the reader has just given. Throws if it has none.
template <event_reader Reader>
[[nodiscard]] timestamp time_of_latest(const Reader& reader, const typename Reader::event_type& latest) {
    if (const auto stamp = detail::stamp_of(reader)) return *stamp;
    return detail::with_event(latest, [&]<class Event>(const Event& event) -> timestamp {
        if constexpr (vigil::detail::stamped<Event>) {
            return vigil::detail::time_of(event);
        } else {
            throw read_error{reader.where(), "expected an event with a time: give its type a `time` member"};
        }
    });
}

}  // namespace detail

// Gives an engine, a journal_writer, a live source or a publisher the rest of the reader's events and clock advances.
template <class Reader>
    requires event_reader<std::remove_cvref_t<Reader>>
void feed(auto& target, Reader&& reader) {
    for (const auto& entry : reader) {
        detail::with_event(entry, [&]<class Event>(const Event& event) {
            if constexpr (std::same_as<Event, clock_advance>) {
                target.advance_to(event.time);
            } else {
                if constexpr (vigil::detail::stamped<Event>) {
                    if (!detail::stamp_of(reader)) return static_cast<void>(target.push(event));
                }
                target.push(event, detail::time_of_latest(reader, entry));
            }
        });
    }
}

}  // namespace vigil::record
