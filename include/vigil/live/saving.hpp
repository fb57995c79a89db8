// What the persist members of a sequencer's pieces have in common. durable/archive.hpp has the archive.
#pragma once

#include <vigil/live/envelope.hpp>
#include <vigil/live/host_clock.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace vigil::live::detail {

// A list of one row. `describe` is not called to restore if none was saved.
void persist_row(auto& archive, const auto& describe) {
    archive.list(true, [&] { archive.row({}, describe); }, describe);
}

void persist_instants(auto& archive, std::same_as<instant> auto&... instants) {
    const auto persist = [&](instant& each) {
        nanoseconds elapsed = each.time_since_epoch();
        archive(elapsed);
        each = instant{elapsed};
    };
    (persist(instants), ...);
}

void persist_stamp(auto& archive, timestamp& time) {
    archive(time);
    archive.require(is_in_range(time), "a time in the years 1900 to 2149");
}

// An index in payload<Events...>, by name, so that types may be added and reordered. Returns one past the last for a
// type that is no longer there.
template <class... Events, class Archive>
std::size_t persist_type(Archive& archive, std::size_t index) {
    static const std::array names{std::string{}, Archive::template name_of<Events>()...};
    const std::string_view name = archive.text(names.at(index));
    if (std::ranges::count(names, name) > 1) {
        archive.cannot_save("two of its event types are called " + std::string{name} +
                            "; define recorded_name(format_for<Event>) beside one");
    }
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
}

template <class... Events>
void persist_payload(auto& archive, payload<Events...>& any) {
    const std::size_t index = persist_type<Events...>(archive, any.index());
    archive.require(index <= sizeof...(Events), "an event of a type that the sequencer lists");
    vigil::detail::for_each_type<vigil::detail::types<Events...>>([&]<class Event> {
        if (index != 1 + vigil::detail::index_in<vigil::detail::types<Events...>, Event>) return;
        archive.event(archive.restoring() ? any.template emplace<Event>() : std::get<Event>(any));
    });
}

// A list with a row for each event. `add` takes one that is restored.
template <class Payload>
void persist_payloads(auto& archive, std::vector<Payload>& events, const auto& add) {
    archive.list(
        true,
        [&] {
            for (Payload& each : events) archive.row({}, [&] { persist_payload(archive, each); });
        },
        [&] {
            Payload restored;
            persist_payload(archive, restored);
            add(std::move(restored));
        });
}

}  // namespace vigil::live::detail
