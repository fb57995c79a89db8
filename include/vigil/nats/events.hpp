// How an event crosses the network: in the journal's encoding, or as JSON from another language.
#pragma once

#include <vigil/core/event_time.hpp>
#include <vigil/nats/program.hpp>
#include <vigil/record/from_json.hpp>
#include <vigil/record/journal/codec.hpp>

#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace vigil::nats::detail {

// A command has defaults. In any other event, a member that is left out would be taken for zero in silence.
template <class Event>
inline constexpr bool has_defaults = core::is_kind<Event, instance_command>;

struct json_member {
    std::string_view name;
    bool is_optional;
};

// Throws read_error.
void require_members(const record::detail::json_node& node, const std::vector<json_member>& members, bool needs_time);

// An event that from_json cannot read, such as one with an array of numbers, can still come from a publisher.
template <class T>
constexpr bool is_json_readable() {
    if constexpr (record::detail::has_default_format<T> || core::is_duration<T>) {
        return true;
    } else if constexpr (record::detail::is_optional<T> || core::is_kind<T, std::vector>) {
        return is_json_readable<typename T::value_type>();
    } else if constexpr (core::wrapper<T>) {
        return is_json_readable<std::remove_cvref_t<decltype(core::unwrapped(std::declval<T&>()))>>();
    } else if constexpr (core::reflected<T>) {
        return []<auto... Pointers>(std::tuple<core::named_member<Pointers>...>*) {
            return (is_json_readable<std::remove_cvref_t<decltype(std::declval<T&>().*Pointers)>>() && ...);
        }(static_cast<decltype(core::members_of<T>())*>(nullptr));
    } else {
        return false;
    }
}

template <class Event>
std::optional<timestamp> read_json(const record::detail::json_node& node, [[maybe_unused]] bool needs_time,
                                   void* address) {
    Event& event = *static_cast<Event*>(address);
    if constexpr (is_json_readable<Event>()) {
        std::vector<json_member> members;
        core::for_each_address(event, [&]<class Member>(std::string_view name, const Member* /*address*/) {
            members.push_back({name, record::detail::is_optional<Member> || (has_defaults<Event> && name != "time")});
        });
        require_members(node, members, needs_time);
        record::detail::set_from(node, event = Event{});
    } else {
        node.refuse("another type of event, since this one has an array, or an enum that is not described");
    }
    if constexpr (core::stamped<Event>) {
        return core::time_of(event);
    } else {
        return std::nullopt;
    }
}

template <class Event>
inline constexpr event_type type_of{
    &core::type_token<Event>,
    [] { return std::move(record::detail::schema_of<Event>().front()); },
    []() -> std::shared_ptr<void> { return std::make_shared<Event>(); },
    [](const void* event) { return record::detail::encoded_size(*static_cast<const Event*>(event)); },
    [](const void* event, char* room) __attribute__((flatten)) {  // NOLINT(*-non-const-parameter)
        record::detail::byte_writer out{room};
        record::detail::encode(out, *static_cast<const Event*>(event));
    },
    [](std::string_view bytes, void* event) __attribute__((flatten)) {
        record::detail::byte_reader in{bytes};
        record::detail::decode(in, *static_cast<Event*>(event));
    },
    &read_json<Event>,
    [](const core::parcel& wrapped) {
        const void* found = nullptr;
        wrapped.visit<core::types<Event>>([&](const Event& event) { found = &event; });
        return found;
    }};

}  // namespace vigil::nats::detail
