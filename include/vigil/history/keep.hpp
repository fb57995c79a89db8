// keep_events(log) and keep_in(log): how an engine's events and a rule's matches get into a store.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vigil/engine/part.hpp>
#include <vigil/history/store.hpp>

namespace vigil::history {
namespace detail {

using vigil::detail::engine_core;

template <class Store, class Heard>
struct [[nodiscard]] event_keeper {
    std::string name;
    Store log;

    class runner : public vigil::detail::runner_base {
    public:
        using events = Heard;

        runner(event_keeper part, const vigil::detail::lodging&) : part_(std::move(part)) {}

        const std::string& name() const { return part_.name; }
        void silence() { silenced_ = true; }
        static void persist(auto&, engine_core&) {}  // what it has kept is in the store

        template <class Event>
        void on_event(const Event& event, engine_core& core) {
            if (silenced_ || core.muted) return;
            if (const auto trouble = part_.log.archive().add_event(core.now, Store::template type_number<Event>(),
                                                                   &event, recovery_point::of(core)))
                core.fail(error_kind::storage, {}, *trouble);
        }

    private:
        event_keeper part_;
        bool silenced_ = false;
    };
};

template <class... Events>
struct keep_action : vigil::detail::action_base {
    store<Events...> log;
    pubsub::match_facts facts{};

    template <class Rule>
    void on_join(const Rule& rule, engine_core&) {
        log.archive().add_rule(rule.name,
                               pubsub::steps_of<vigil::detail::types<Events...>, typename Rule::pattern_type::binds>());
    }

    template <class Match>
    void on_match(const Match& match, engine_core& core) {
        if (core.muted) return;
        facts.take_from(match);
        std::array<step_events, vigil::detail::size_of<typename Match::bindings>> steps;
        std::size_t next = 0;
        match.for_each_step([&]<class Event>(std::string_view step, std::span<const Event> bound, bool) {
            steps[next++] = {step, store<Events...>::template type_number<Event>(), bound.data(), bound.size()};
        });
        if (const auto trouble = log.archive().add_match(match.time(), facts, steps, recovery_point::of(core)))
            core.fail(error_kind::storage, match.rule_name(), *trouble);
    }
};

}  // namespace detail

// A part of an engine, which keeps the events of these types, or of all that the store lists.
template <class... Kept, class... Events>
auto keep_events(const store<Events...>& log, std::string name = "history") {
    using heard =
        std::conditional_t<sizeof...(Kept) != 0, vigil::detail::types<Kept...>, vigil::detail::types<Events...>>;
    return detail::event_keeper<store<Events...>, heard>{std::move(name), log};
}

// For rule.with_action(...).
template <class... Events>
auto keep_in(const store<Events...>& log) {
    return detail::keep_action<Events...>{{}, log};
}

}  // namespace vigil::history
