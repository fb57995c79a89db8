// A time in a test: a timestamp, or a span such as 500ms, which counts from the epoch.
#pragma once

#include <chrono>
#include <vigil/core/time.hpp>

namespace vigil::testing {

struct moment {
    timestamp time;

    template <class Duration>
    constexpr moment(std::chrono::sys_time<Duration> point) : time{vigil::detail::to_timestamp(point)} {}
    template <class Rep, class Period>
    constexpr moment(std::chrono::duration<Rep, Period> offset) : time{vigil::detail::to_nanoseconds(offset)} {}
};

}  // namespace vigil::testing
