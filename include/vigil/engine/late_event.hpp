// An event older than the engine's time, as the host's handler for such events sees it.
#pragma once

#include <string_view>
#include <vigil/core/label.hpp>
#include <vigil/core/time.hpp>
#include <vigil/core/types.hpp>

namespace vigil {

// A view that lives for the call.
class late_event {
public:
    template <class Event>
    late_event(const Event& event, timestamp time, timestamp now)
        : event_(&event),
          type_(&detail::type_token<Event>),
          name_(detail::type_name<Event>()),
          time_(time),
          now_(now) {}

    timestamp time() const { return time_; }
    timestamp engine_time() const { return now_; }
    std::string_view type_name() const { return name_; }

    template <class Event>
    const Event* get_if() const {
        return type_ == &detail::type_token<Event> ? static_cast<const Event*>(event_) : nullptr;
    }

private:
    const void* event_;
    const char* type_;
    std::string_view name_;
    timestamp time_;
    timestamp now_;
};

}  // namespace vigil
