// engine{rules...}: the rules are part of its type, so an event compiles to the steps that listen for it.
#pragma once

#include <cstddef>
#include <utility>
#include <vigil/engine/basic_engine.hpp>
#include <vigil/engine/group.hpp>

namespace vigil {
namespace detail {

template <class... Parts>
struct fixed_parts : runner_group<Parts...> {
    explicit fixed_parts(Parts... parts) : runner_group<Parts...>({tuple<Parts...>{std::move(parts)...}}, lodging{}) {}

    template <class Event>
    void load(const Event& event, engine_core& core) {
        static_assert(
            for_type<Event, has<typename fixed_parts::loadable_events, Event>>,
            "no latest() or last(n) view takes this event type, so loading it would do nothing: push it instead.");
        runner_group<Parts...>::load(event, core);
    }

    template <class Part>
    runner_of<Part>* find(std::string_view name) {
        static_assert((std::is_same_v<Part, Parts> || ...),
                      "this engine was not given this part: index it with the very value that it was made from.");
        runner_of<Part>* found = nullptr;
        this->for_each([&]<class Runner>(Runner& runner) {
            if constexpr (std::is_same_v<Runner, runner_of<Part>>) {
                if (found == nullptr && runner.name() == name) found = &runner;
            }
        });
        return found;
    }

    static void apply_changes() {}
};

template <class... Parts>
using engine_of = basic_engine<fixed_parts<checked_part<Parts>...>>;

}  // namespace detail

// The owning copy of a rule's match, as m.to_owned() returns it.
template <class Rule, detail::any_rule Plain = std::remove_cvref_t<Rule>>
using match_of = detail::owned_match<typename Plain::pattern_type::binds, typename detail::keying_of<Plain>::key>;

template <class... Parts>
class engine : public detail::engine_of<Parts...> {
public:
    explicit engine(Parts... parts)
        : detail::engine_of<Parts...>(std::in_place, detail::checked(std::move(parts))...) {}
};

}  // namespace vigil
