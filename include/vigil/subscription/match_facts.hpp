// What filters, notices and the history know of any match, whatever its rule's type.
#pragma once

#include <boost/describe/class.hpp>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>
#include <vigil/core/print.hpp>
#include <vigil/subscription/source.hpp>

namespace vigil::detail::pubsub {

struct match_facts {
    std::string rule{};
    std::string key{};
    std::string instance{};

    // Assigns, so that the strings keep their room.
    void take_from(const auto& match) {
        rule = match.rule_name();
        instance = match.instance();
        key.clear();
        if constexpr (!std::is_same_v<std::remove_cvref_t<decltype(match.key())>, std::tuple<>>)
            print_value(key, match.key());
    }
};
BOOST_DESCRIBE_STRUCT(match_facts, (), (rule, key, instance))

template <class Events, class Bindings>
const std::vector<step_info>& steps_of() {
    static const std::vector<step_info> steps = [] {
        std::vector<step_info> found;
        for_each_type<Bindings>([&]<class Binding> {
            using event = typename Binding::name::event;
            static_assert(for_type<event, has<Events, event>>,
                          "the rule binds an event type that is not listed: add it to broker<...> or store<...>.");
            found.push_back({std::string{Binding::name::text.view()}, &schema_of<event>()});
        });
        return found;
    }();
    return steps;
}

}  // namespace vigil::detail::pubsub
