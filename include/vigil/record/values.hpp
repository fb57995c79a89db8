// The kinds of value that an event may hold, as the journal and the writers of matches see them.
#pragma once

#include <vigil/core/label.hpp>
#include <vigil/core/members.hpp>
#include <vigil/core/time.hpp>
#include <vigil/record/column.hpp>
#include <vigil/scenario/command.hpp>

#include <string>
#include <string_view>

namespace vigil::record::detail {

using vigil::detail::is_duration;
using vigil::detail::is_system_time;
using vigil::detail::named_member;
using vigil::detail::reflected;

// What a type of event is called in a file: its name without the namespaces, which compilers spell differently,
// or what a function recorded_name(format_for<Event>) beside it returns.
template <class Event>
std::string name_of() {
    if constexpr (requires { recorded_name(format_for<Event>{}); }) {
        return std::string{recorded_name(format_for<Event>{})};
    } else if constexpr (vigil::detail::is_kind<Event, instance_command>) {
        return name_of<decltype(Event::parameters)>() + "_command";
    } else {
        constexpr std::string_view full = vigil::detail::type_name<Event>();
        static_assert(!full.ends_with('>'),
                      "A template has no name that all compilers agree on: define recorded_name(format_for<Event>) "
                      "beside this event, returning its name.");
        return std::string{full.substr(full.rfind(':') + 1)};
    }
}

}  // namespace vigil::record::detail
