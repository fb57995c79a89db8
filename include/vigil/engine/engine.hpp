// engine{rules...}: the rules are part of its type, so an event compiles to the steps that listen for it.
#pragma once

#include <cstddef>
#include <utility>
#include <vigil/engine/basic_engine.hpp>
#include <vigil/engine/group.hpp>
#include <vigil/engine/rota.hpp>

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

    VIGIL_INLINE timestamp soonest_due() { return this->next_due(); }
    static void doubt_deadlines() {}
};

[[gnu::noinline]] void deliver(auto& runner, const auto& event, engine_core& core) { runner.on_event(event, core); }

// Each of many parts has functions of its own: the time to compile one that holds them all grows faster than its size.
template <class... Parts>
class many_parts : public fixed_parts<Parts...> {
public:
    using typename fixed_parts<Parts...>::events;

    explicit many_parts(Parts... parts) : fixed_parts<Parts...>(std::move(parts)...) {
        rota_.start_over(sizeof...(Parts));
        this->for_each([&]<class Runner>(Runner& runner) { rota_.add(runner, rota::stirring<Runner, events>); });
    }

    template <class Event>
    void on_event(const Event& event, engine_core& core) {
        rota_.note_event(index_in<events, Event>);
        this->for_each([&]<class Runner>(Runner& runner) VIGIL_INLINED {
            if constexpr (has<typename Runner::events, Event>) deliver(runner, event, core);
        });
    }

    void on_instant(engine_core& core) { rota_.on_instant(core); }
    timestamp soonest_due() { return rota_.next_due(); }
    void doubt_deadlines() { rota_.doubt_all(); }

private:
    rota rota_;
};

template <class... Parts>
using engine_of = basic_engine<std::conditional_t<(sizeof...(Parts) <= rota::few), fixed_parts<checked_part<Parts>...>,
                                                  many_parts<checked_part<Parts>...>>>;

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
