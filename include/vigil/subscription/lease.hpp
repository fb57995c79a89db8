// How long a subscription lasts, in event time, and what can be asked about it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vigil/core/time.hpp>

namespace vigil {

// A span from the engine's time, or from its first time if it has none yet; or an end.
struct lease {
    std::optional<std::chrono::nanoseconds> span{};
    timestamp end = detail::never;

    template <class Rep, class Period>
    lease(std::chrono::duration<Rep, Period> length) : span(detail::to_nanoseconds(length)) {}

    template <class Duration>
    lease(std::chrono::sys_time<Duration> until) : end(detail::to_timestamp(until)) {}

    static lease forever() { return detail::never; }
};

enum class subscription_state : std::uint8_t {
    active,
    expired,
    ended,
    unknown,  // it never was, was unsubscribed, or has been over for so long that it is forgotten
};

struct subscription_status {
    subscription_state state = subscription_state::unknown;
    std::optional<timestamp> until{};  // when it expires or was over; nothing if for ever, or the engine has no time
    std::uint64_t notices = 0;         // events and matches that it has had, the lost among them
    std::uint64_t lost = 0;
    std::size_t waiting = 0;       // events and matches in its mailbox
    std::string instance{};        // of a scenario, if it has one
    bool awaits_callback = false;  // it was restored without its callback, and holds its notices until attach()

    bool active() const { return state == subscription_state::active; }
};

}  // namespace vigil
