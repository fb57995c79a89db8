// What rules can be run over: a timeline, a reader, or any range of events or of variants of them.
#pragma once

#include <ranges>
#include <type_traits>
#include <vigil/core/event_time.hpp>
#include <vigil/record/timeline.hpp>

namespace vigil::testing {

template <class Input>
concept event_input = std::ranges::input_range<Input>;

// An event with the time at which it is to be pushed.
template <class Event>
struct timed {
    timestamp time;
    Event event;
};

namespace detail {

// Calls visit with the event that an item of an input holds.
template <class Item>
decltype(auto) with_event(const Item& item, auto visit) {
    if constexpr (vigil::detail::is_kind<Item, timed>) {
        return record::detail::with_event(item.event, visit);
    } else {
        return record::detail::with_event(item, visit);
    }
}

// `latest` is the item that the input has just given.
template <class Input, class Item>
timestamp time_in([[maybe_unused]] const Input& input, const Item& latest) {
    if constexpr (vigil::detail::is_kind<Item, timed>) {
        return latest.time;
    } else if constexpr (record::event_reader<Input>) {
        return record::detail::time_of_latest(input, latest);
    } else {
        return detail::with_event(latest, [](const auto& event) { return vigil::detail::time_of(event); });
    }
}

}  // namespace detail
}  // namespace vigil::testing
