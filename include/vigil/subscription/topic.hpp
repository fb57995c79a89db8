// Where an event keeps its topic.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vigil/core/engine_core.hpp>
#include <vigil/subscription/schema.hpp>

namespace vigil::detail::pubsub {

// The customisation point: a function `event_topic(const Event&)` in the event's namespace, which returns text.
template <class Event>
concept has_topic_function = requires(const Event& event) { std::string_view{event_topic(event)}; };

template <class Event>
concept topical = has_topic_function<Event> || textual<std::remove_cv_t<decltype(Event::topic)>>;

// If the function throws, that is an error, and the event has no topic.
template <class Event>
VIGIL_INLINE void with_topic(const Event& event, [[maybe_unused]] engine_core& core,
                             [[maybe_unused]] const std::string& broker, const auto& use) {
    if constexpr (has_topic_function<Event>) {
        using result = decltype(event_topic(event));
        std::conditional_t<std::is_reference_v<result> || std::is_pointer_v<result>, std::string_view, result> topic{};
        core.guard(broker, [&] { topic = event_topic(event); });
        use(std::string_view{topic});
    } else if constexpr (topical<Event>) {
        use(content_at(&event.topic).text());
    } else {
        use(std::string_view{});
    }
}

}  // namespace vigil::detail::pubsub
