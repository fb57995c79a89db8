// How each kind of part is described to a crew, and shared out among its shards.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>
#include <vigil/live/shards/handles.hpp>
#include <vigil/live/shards/hints.hpp>
#include <vigil/live/shards/key_slice.hpp>
#include <vigil/live/shards/traits.hpp>

namespace vigil::live::detail {

template <class Part>
concept spread_by_key = core::any_rule<Part> && core::why_whole<Part>().empty();

template <class Part>
concept spread_by_instance = core::is_kind<Part, core::basic_scenario>;

// The part as it runs.
template <class Part>
auto prepared(const Part& part) {
    if constexpr (spread_by_key<Part>) {
        return prepared_for_spreading(part);
    } else {
        return part;
    }
}

template <class Part>
using prepared_part = decltype(prepared(std::declval<core::checked_part<Part>>()));

// A share of the part.
template <class Part, class Prepared = prepared_part<Part>>
auto slice_type() {
    if constexpr (spread_by_key<core::checked_part<Part>>) {
        return std::type_identity<key_slice<Prepared>>{};
    } else if constexpr (spread_by_instance<Part>) {
        return std::type_identity<instance_slice<Part>>{};
    } else {
        return std::type_identity<Prepared>{};
    }
}

template <class Part>
using slice_of = typename decltype(slice_type<Part>())::type;

template <class Events, class Listed>
std::vector<bool> flags_for() {
    std::vector<bool> flags;
    core::for_each_type<Events>([&]<class Event> { flags.push_back(core::has<Listed, Event>); });
    return flags;
}

template <class Events>
event_catalogue catalogue_of() {
    event_catalogue made{{}, [](const core::parcel& wrapped) {
                             erased_event found{nullptr, core::size_of<Events>};
                             wrapped.visit<Events>([&]<class Event>(const Event& event) {
                                 found = {&event, core::index_in<Events, Event>};
                             });
                             return found;
                         }};
    core::for_each_type<Events>([&]<class Event> { made.names.push_back(core::type_name<Event>()); });
    return made;
}

template <class Events, class Part>
part_profile profile_of(const hinted<Part>& given) {
    using traits = core::shard_traits<prepared_part<Part>>;
    part_profile made{given.part.name,
                      flags_for<Events, typename core::runner_of<prepared_part<Part>>::events>(),
                      flags_for<Events, typename traits::emits>(),
                      core::why_whole<core::checked_part<Part>>(),
                      traits::meets_others,
                      given.is_self_contained};
    core::for_each_type<Events>([&]<class Event> {
        if (given.pushed ? std::ranges::count(*given.pushed, &core::type_token<Event>) != 0 : traits::may_emit_anything)
            made.gives[core::index_in<Events, Event>] = true;
    });
    if constexpr (spread_by_key<Part>) {
        if (given.part.most_pending != core::default_limit) made.why_whole = "limit counts over all its keys";
    }
    return made;
}

// A value that a route refuses has no code.
template <class Scenario>
value_codes routed_values(const void* parameters) {
    const auto& given = *static_cast<const typename Scenario::parameters*>(parameters);
    value_codes codes;
    core::for_each_type<typename Scenario::routes>([&]<class Route> {
        if (Route{}.complaint(given).empty()) Route::for_each_key(given, [&](auto key) { codes.push_back(key.code); });
    });
    return codes;
}

template <class Events, class Part>
void seat(hinted<Part> given, std::size_t number, crew& team) {
    const std::size_t shares = team.shares_of(number);
    const auto seat_each = [&](const auto& make) {
        using erased = core::erased_runner<slice_of<Part>, Events>;
        for (std::size_t i = 0; i < shares; ++i) team.seat(number, i, std::make_unique<erased>(make(share{i, shares})));
    };
    auto part = prepared(core::checked(std::move(given.part)));
    if constexpr (spread_by_key<core::checked_part<Part>>) {
        seat_each([&](share own) { return key_slice<decltype(part)>{part, own}; });
    } else if constexpr (spread_by_instance<Part>) {
        const auto at_start = std::make_shared<const decltype(part.at_start)>(std::exchange(part.at_start, {}));
        const auto book = std::make_shared<instance_book>(shares, std::move(given.group_of), &routed_values<Part>);
        seat_each([&](share own) { return instance_slice<Part>{part, at_start, book, own}; });
        for (const auto& [name, values] : *at_start) spread_handle<Part>{team, number}.create(name, values);
    } else {
        seat_each([&](share) { return std::move(part); });
    }
}

template <class Part>
void persist_shares(auto& archive, std::size_t number, crew& team) {
    archive.shares(team.shares_of(number), [&](std::size_t index) {
        const crew::seated seat = team.visit(number, index);
        runner_in<core::runner_of<slice_of<Part>>>(seat).persist(archive, seat.core);
    });
}

}  // namespace vigil::live::detail
