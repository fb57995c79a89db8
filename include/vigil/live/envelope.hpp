// An event on its way from a source.
#pragma once

#include <vigil/core/event_time.hpp>
#include <vigil/core/types.hpp>
#include <vigil/live/host_clock.hpp>

#include <chrono>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

namespace vigil::live {

// An event's sequence number, which rises by one with each event of its stream.
struct numbered {
    template <std::integral Number>
    explicit numbered(Number given) : value(static_cast<std::uint64_t>(given)) {}

    std::uint64_t value;
};

namespace detail {

struct heartbeat {};

template <class... Events>
using payload = std::variant<heartbeat, Events...>;

template <class Input>
constexpr bool is_heartbeat(const Input&) {
    return std::same_as<Input, heartbeat>;
}

template <class... Events>
constexpr bool is_heartbeat(const payload<Events...>& any) {
    return any.index() == 0;
}

// Calls `visit` with the event. A heartbeat is none.
template <class... Events>
VIGIL_INLINE void with_event(const payload<Events...>& any, const auto& visit) {
    static_cast<void>(((std::holds_alternative<Events>(any) && (visit(*std::get_if<Events>(&any)), true)) || ...));
}

template <class... Events, class Input>
VIGIL_INLINE payload<Events...> to_payload(Input&& input) {
    using plain = std::remove_cvref_t<Input>;
    if constexpr ((std::same_as<plain, heartbeat> || ... || std::same_as<plain, Events>)) {
        return payload<Events...>{std::in_place_type<plain>, std::forward<Input>(input)};
    } else if constexpr (std::same_as<plain, payload<Events...>>) {
        return std::forward<Input>(input);
    } else if constexpr (vigil::detail::is_kind<plain, std::variant>) {
        return std::visit([]<class Event>(Event&& event) { return to_payload<Events...>(std::forward<Event>(event)); },
                          std::forward<Input>(input));
    } else {
        static_assert(vigil::detail::for_type<plain, false>,
                      "this sequencer does not list the event's type: add it to sequencer<...>.");
    }
}

template <class Event>
timestamp stamp_of(const Event& event) {
    return vigil::detail::time_of(event);
}

template <class... Events>
timestamp stamp_of(const std::variant<Events...>& any) {
    return std::visit([](const auto& event) { return stamp_of(event); }, any);
}

inline constexpr std::uint64_t unnumbered = ~std::uint64_t{0};

struct postmark {
    timestamp time;
    std::uint64_t number = unnumbered;
    instant pushed_at = not_yet;  // unless its latency is being measured
};

// What may follow an event in a call of `push`: its time, its number, or both.
inline postmark postmark_of(const auto& event) { return {stamp_of(event)}; }
inline postmark postmark_of(const auto& event, numbered number) { return {stamp_of(event), number.value}; }
template <class Duration>
postmark postmark_of(const auto&, std::chrono::sys_time<Duration> time, numbered number = numbered{unnumbered}) {
    return {vigil::detail::to_timestamp(time), number.value};
}

template <class... Events>
struct envelope {
    postmark mark;
    payload<Events...> event;
};

// Chooses the events whose latency is measured.
class sampler {
public:
    sampler(const host_clock& clock, std::uint32_t every) : clock_(&clock), every_(every) {}

    instant next() {
        if (every_ == 0 || to_skip_-- != 0) [[likely]]
            return not_yet;
        to_skip_ = every_ - 1;
        return clock_->steady();
    }

private:
    const host_clock* clock_;
    std::uint32_t every_;
    std::uint32_t to_skip_ = 0;
};

}  // namespace detail
}  // namespace vigil::live
