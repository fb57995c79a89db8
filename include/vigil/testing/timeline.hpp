// Events in memory, written inline or read from a recording, which can be played any number of times.
#pragma once

#include <boost/mp11/algorithm.hpp>
#include <chrono>
#include <concepts>
#include <utility>
#include <variant>
#include <vector>
#include <vigil/testing/input.hpp>
#include <vigil/testing/moment.hpp>

namespace vigil::testing {

// The event's `time` member, if it has one, is set too, so that conditions and callbacks agree with the engine.
template <std::copy_constructible Event>
[[nodiscard]] timed<Event> at(moment when, Event event) {
    if constexpr (vigil::detail::has_time_member<Event> && requires { typename decltype(event.time)::duration; }) {
        event.time = std::chrono::floor<typename decltype(event.time)::duration>(when.time);
    }
    return {when.time, std::move(event)};
}

// Moves the clock with no event, so that the deadlines up to then fire.
[[nodiscard]] inline timed<record::clock_advance> until(moment when) { return at(when, record::clock_advance{}); }

namespace detail {

// One variant of these events, of the alternatives of any that are variants themselves, and of record::clock_advance.
template <class... Events>
using timeline_entry = boost::mp11::mp_unique<boost::mp11::mp_flatten<std::variant<Events..., record::clock_advance>>>;

}  // namespace detail

// `Entry` is a timeline_entry, and is deduced.
template <class Entry>
class timeline {
public:
    template <class... Events>
    explicit timeline(timed<Events>... entries) : entries_{{entries.time, std::move(entries.event)}...} {}

    // Reads all of it. Order is checked here, while a row's place is still known.
    template <class Reader>
        requires record::event_reader<std::remove_cvref_t<Reader>>
    explicit timeline(Reader&& reader) {
        for (const auto& item : reader) {
            const timestamp time = detail::time_in(reader, item);
            if (!entries_.empty() && time < entries_.back().time) {
                throw record::read_error{reader.where(),
                                         "this time is before the last row's; read the file with sorted_by_time()"};
            }
            detail::with_event(item, [&](const auto& event) { entries_.push_back({time, event}); });
        }
    }

    // The same events, and then a span in which nothing happens.
    template <class Rep, class Period>
    [[nodiscard]] timeline followed_by(std::chrono::duration<Rep, Period> quiet) const {
        timeline longer = *this;
        if (entries_.empty()) return longer;
        const timestamp last = vigil::detail::later_by(entries_.back().time, vigil::detail::to_nanoseconds(quiet));
        longer.entries_.push_back({last, record::clock_advance{last}});
        return longer;
    }

    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }

private:
    std::vector<timed<Entry>> entries_;
};

template <class... Events>
timeline(timed<Events>...) -> timeline<detail::timeline_entry<Events...>>;

template <record::event_reader Reader>
timeline(Reader) -> timeline<detail::timeline_entry<typename Reader::event_type>>;

namespace detail {

// The input itself if it can be played twice, and otherwise the timeline that it is read into.
template <event_input Input>
decltype(auto) rewindable(Input&& input) {
    if constexpr (std::ranges::forward_range<Input>) {
        return std::as_const(input);
    } else {
        return timeline{std::forward<Input>(input)};
    }
}

}  // namespace detail
}  // namespace vigil::testing
