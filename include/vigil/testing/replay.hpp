// Plays a recording into an engine, at full speed or at a multiple of real time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <functional>
#include <optional>
#include <variant>
#include <vigil/core/error.hpp>
#include <vigil/testing/input.hpp>
#include <vigil/testing/progress_bar.hpp>

namespace vigil::testing {

// On the day of the recording's first event, in UTC.
struct time_of_day {
    std::chrono::nanoseconds since_midnight;
};

using time_bound = std::variant<timestamp, time_of_day>;

struct replay_options {
    std::optional<time_bound> from{};  // earlier events are passed over
    std::optional<time_bound> to{};    // the first time that is not played
    std::optional<double> speed{};     // 1 is real time; unset is as fast as possible
    std::FILE* progress = stderr;      // gets a bar if it is a terminal

    // Replaces sleeping. It returns once this much real time has passed since the first event was played.
    std::function<void(std::chrono::nanoseconds)> wait_until{};
};

template <class Target>
concept replay_target = requires(Target target, timestamp time) {
    target.advance_to(time);
    { target.next_deadline() } -> std::same_as<std::optional<timestamp>>;
};

namespace detail {

struct time_range {
    timestamp from;
    std::optional<timestamp> to;
};

// Throws std::invalid_argument if the options cannot be right.
[[nodiscard]] time_range checked_range(const replay_options& options, timestamp first_event);

// Gives a function that returns when a recorded time is due in real time, or an empty one at full speed.
[[nodiscard]] std::function<void(timestamp)> pacer(const replay_options& options, timestamp start);

// A stream's last time is not known until it has been read.
template <event_input Input>
std::optional<timestamp> expected_end([[maybe_unused]] Input& input, std::optional<timestamp> to) {
    if constexpr (std::ranges::bidirectional_range<Input> && std::ranges::common_range<Input>) {
        return std::min(time_in(input, *std::ranges::prev(std::ranges::end(input))), to.value_or(timestamp::max()));
    } else {
        return to;
    }
}

// Each deadline on the way fires when it is due, and does not wait for the next event.
void approach(replay_target auto& target, timestamp time, const std::function<void(timestamp)>& wait_for) {
    for (auto due = target.next_deadline(); due && *due < time; due = target.next_deadline()) {
        wait_for(*due);
        target.advance_to(*due);
    }
    wait_for(time);
}

// Whether the item was an event, rather than an advance of the clock.
bool deliver(replay_target auto& target, const auto& item, timestamp time) {
    return detail::with_event(item, [&]<class Event>(const Event& event) {
        constexpr bool is_event = !std::same_as<Event, record::clock_advance>;
        if constexpr (is_event) {
            target.push(event, time);
        } else {
            target.advance_to(time);
        }
        return is_event;
    });
}

std::size_t play(replay_target auto& target, event_input auto& input, const replay_options& options) {
    auto next = std::ranges::begin(input);
    const auto end = std::ranges::end(input);
    if (next == end) return 0;

    const auto [from, to] = checked_range(options, time_in(input, *next));
    while (time_in(input, *next) < from) {
        if (++next == end) return 0;
    }
    const timestamp start = time_in(input, *next);
    const auto wait_for = pacer(options, start);
    progress_bar bar{options.progress, start, expected_end(input, to)};

    constexpr std::size_t events_per_look = 4096;  // at full speed, reading the wall clock would cost more than a push
    std::size_t events = 0;
    for (; next != end; ++next) {
        const timestamp time = time_in(input, *next);
        if (wait_for) approach(target, std::min(time, to.value_or(time)), wait_for);
        if (to && time >= *to) {
            target.advance_to(*to);
            break;
        }
        if (wait_for || events % events_per_look == 0) bar.show(time, events);
        if (deliver(target, *next, time)) ++events;
    }
    return events;
}

}  // namespace detail

// Returns the number of events pushed. The clock stops at `to` if the recording goes on past it, and otherwise at the
// last entry. With a reader, an engine's error comes out nested in a read_error that names the row.
template <replay_target Target, event_input Input>
std::size_t replay(Target& target, Input&& input, const replay_options& options = {}) {
    if constexpr (record::event_reader<std::remove_cvref_t<Input>>) {
        try {
            return detail::play(target, input, options);
        } catch (const error& problem) {
            std::throw_with_nested(record::read_error{input.where(), problem.what()});
        }
    } else {
        return detail::play(target, input, options);
    }
}

}  // namespace vigil::testing
