// Times as text, and the C library as a second opinion.
#pragma once

#include <doctest/doctest.h>
#include <fmt/chrono.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <stdexcept>
#include <string>
#include <vigil/calendar.hpp>

using namespace std::chrono;
using namespace vigil::calendar;
using vigil::timestamp;

inline constexpr timestamp no_time = timestamp::max();
inline constexpr weekday_last last_friday{Friday};

inline timestamp utc(sys_days day, nanoseconds time_of_day = {}) { return day + time_of_day; }

// The next occurrences, on a zone's clocks.
inline std::string upcoming(const auto& times, const zone& place, timestamp time, int count,
                            const char* format = "{:%m-%d %H:%M}") {
    std::string text;
    for (int i = 0; i < count; ++i) {
        time = times.next_after(time);
        text += i == 0 ? "" : ", ";
        text += time == no_time ? "never" : fmt::format(fmt::runtime(format), place.to_tm(time));
    }
    return text;
}

// The next times that a period comes on or goes off.
inline std::string edges(const period& when, const zone& place, timestamp time, int count,
                         const char* format = "{:%m-%d %H:%M}") {
    return upcoming(when.starts() || when.ends(), place, time, count, format);
}

template <class Error = std::invalid_argument>
std::string refusal(const auto& action) {
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        const std::string text = error.what();
        return text.starts_with("vigil::calendar: ") ? text.substr(17) : text;
    }
    return "no error";
}

inline void set_c_zone(const std::string& name) {
    setenv("TZ", name.c_str(), 1);
    tzset();
}

inline std::tm c_local(timestamp time) {
    const std::time_t count = floor<seconds>(time).time_since_epoch().count();
    std::tm fields{};
    localtime_r(&count, &fields);
    return fields;
}
