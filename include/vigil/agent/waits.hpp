// What a state can wait for: the replies to a call, the event of a waypoint, or a pattern.
#pragma once

#include <chrono>
#include <utility>
#include <vigil/core/time.hpp>
#include <vigil/core/types.hpp>

namespace vigil {
namespace detail::agents {

struct wait_tag {};

template <class T>
concept any_wait = std::derived_from<T, wait_tag>;

template <class Self>
struct timed_wait : wait_tag {
    std::chrono::nanoseconds patience = std::chrono::nanoseconds::max();
    timestamp last_moment = never;

    template <class Rep, class Period>
    [[nodiscard]] Self within(std::chrono::duration<Rep, Period> span) && {
        patience = to_nanoseconds(span);
        return static_cast<Self&&>(*this);
    }

    template <class Duration>
    [[nodiscard]] Self until(std::chrono::sys_time<Duration> time) && {
        last_moment = to_timestamp(time);
        return static_cast<Self&&>(*this);
    }

    timestamp timeout_from(timestamp now) const {
        return patience == std::chrono::nanoseconds::max() ? last_moment : sooner(last_moment, later_by(now, patience));
    }
};

template <class... Requests>
struct calling : timed_wait<calling<Requests...>> {
    tuple<Requests...> requests;
};

template <class Event>
struct at_waypoint : timed_wait<at_waypoint<Event>> {};

template <auto Source>
struct watching : timed_wait<watching<Source>> {};

template <class Wait>
inline constexpr bool is_call = false;
template <class... Requests>
inline constexpr bool is_call<calling<Requests...>> = true;

template <class Wait>
inline constexpr bool is_watch = false;
template <auto Source>
inline constexpr bool is_watch<watching<Source>> = true;

}  // namespace detail::agents

// Asks a service for each request, and goes on when all have replied.
template <class... Requests>
[[nodiscard]] detail::agents::calling<Requests...> call(Requests... requests) {
    static_assert(sizeof...(Requests) > 0 && sizeof...(Requests) <= 64, "call takes from 1 to 64 requests.");
    return {{}, detail::tuple<Requests...>{std::move(requests)...}};
}

// Goes on at the next event of this type that has the agent's id.
template <class Event>
[[nodiscard]] detail::agents::at_waypoint<Event> wait_at() {
    return {};
}

// `Source` is the address of a pattern, or of a function or a member of the machine that gives one. It is read once for
// all agents, so that one index can serve them.
template <auto Source>
[[nodiscard]] detail::agents::watching<Source> wait_for() {
    return {};
}

}  // namespace vigil
