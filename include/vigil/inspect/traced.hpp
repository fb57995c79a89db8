// traced(rule, trace) records every event that a rule sees and the story of every attempt. Its matches are unchanged.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vigil/condition/shortfall.hpp>
#include <vigil/engine/part.hpp>
#include <vigil/engine/standing.hpp>
#include <vigil/inspect/storyteller.hpp>

namespace vigil::detail {

template <class Rule>
struct onlooker : rule_host<Rule> {
    static void guard(const auto& action) { quietly(action); }
};

// An agenda that tests an event against each step at which an attempt waits. A null attempt is one that might open.
template <class Event>
struct audition {
    static constexpr bool wants_every_step = true;

    const Event& event;
    storyteller& teller;
    const void* attempt;

    static void wake_at(timestamp) {}

    template <class Step, class Context>
    void listen([[maybe_unused]] const Step& step, [[maybe_unused]] const Context& cx) {
        if constexpr (std::is_same_v<input_of<Step>, Event> && !Context::place::is(role::forbidden)) {
            quietly([&] {
                const auto reading = cx.reading_of(candidate<typename Step::name>{event});
                const shortfall found = shortfall_of(step.condition, reading, /*in_words=*/false);
                if (!found.missed || !teller.is_near(attempt, found.distance)) return;
                teller.miss(attempt, Step::name::text.view(),
                            shortfall_of(step.condition, reading, /*in_words=*/true).reason, found.distance);
            });
        }
    }
};

template <class Event>
timestamp stamp_of([[maybe_unused]] const Event& event) {
    if constexpr (stamped<Event>) return time_of(event);
    return dawn;
}

template <class Event>
bound_events bound_events_in(std::span<const Event> events) {
    constexpr std::string_view type = type_name<Event>();
    return {type, events.data(), events.size(),
            [](const void* first, std::size_t at) { return stamp_of(static_cast<const Event*>(first)[at]); },
            [](const void* first, std::size_t at) { return printed(static_cast<const Event*>(first)[at]); }};
}

struct tracing_observer : action_base {
    static constexpr attention observes = attention::traces;

    inspect::trace* whole;
    std::string text;
    std::shared_ptr<storyteller> teller{};

    // Each engine that runs the rule gets a story of its own.
    void on_start(const workspace& space) {
        teller =
            std::make_shared<storyteller>(whole->rules.emplace_back(inspect::rule_story{space.name, text, {}, {}, {}}));
    }

    template <class Event, class Rule>
    [[gnu::noinline]] void on_event(const Event& event, running_rule<Rule>& running, auto& matcher,
                                    engine_core& core) const {
        std::optional<typename keying_of<Rule>::key> key;
        if constexpr (has<typename plan<Rule>::keyed_events, Event>)
            quietly([&] { key.emplace(running.keys.of(event)); });
        teller->see({core.now, in_instance(running.space.instance, key ? key_text(*key) : ""),
                     std::string{type_name<Event>()}, printed(event)},
                    stamp_of(event));
        teller->set_moment(core.now, true);
        if constexpr (has<typename plan<Rule>::pattern_events, Event>) {
            if (!key && !plan<Rule>::template is_broadcast<Event>) return;
            matcher.for_each_attempt(key ? &*key : nullptr, [&](auto& attempt, const auto& owner) {
                onlooker<Rule> host{{running, core, &owner}};
                audition<Event> steps{event, *teller, &attempt};
                running.root().waits(attempt.state, steps, root_context<false>(attempt.bound, host));
            });
            if (key) audition_opening(event, onlooker<Rule>{{running, core, &*key}});
        }
    }

    void on_instant(timestamp now) const { teller->set_moment(now, false); }
    [[gnu::noinline]] void on_opened(const auto& attempt, const auto& host) const {
        teller->open(&attempt, in_instance(host.instance(), key_text(host.key())));
    }
    void on_restored(auto& attempt, const auto& host) const {
        on_instant(host.now());
        on_opened(attempt, host);
        on_moved(attempt, outcome::waiting(), host);
    }
    [[gnu::noinline]] void on_split(const auto& copy, const auto& original) const { teller->split(&copy, &original); }
    void on_dropped(const auto& attempt) const { teller->end(&attempt, inspect::ending::dropped); }
    void on_refused(const void* attempt) const { teller->end(attempt, inspect::ending::over_limit); }

    template <class Rule>
    [[gnu::noinline]] void on_moved(auto& attempt, outcome heard, const rule_host<Rule>& host) const {
        if (heard.bound()) teller->touch(&attempt);
        for_each_type<typename Rule::pattern_type::binds>([&]<class Binding> {
            const auto bound = slot_of<typename Binding::name>(attempt.bound).events();
            if (!bound.empty()) teller->name(&attempt, Binding::name::text.view(), bound_events_in(bound));
        });
        if (!heard.pending()) return teller->end(&attempt, ending_of(heard));
        const standing stands = standing_of(attempt, host);
        teller->wait(&attempt, stands.step, if_ever(stands.due));
    }

private:
    static inspect::ending ending_of(outcome heard) {
        using enum inspect::ending;
        if (!heard.reported()) return heard.completed() ? matched : abandoned;
        constexpr std::array by_cause{timed_out, forbidden, error, instance_ended};
        return by_cause[static_cast<std::size_t>(heard.why())];
    }

    template <class Event, class Rule>
    void audition_opening(const Event& event, onlooker<Rule> host) const {
        enclosed<typename Rule::pattern_type> fresh{};
        const auto cx = root_context<true>(fresh.bound, host);
        if (!host.running.root().on_start(fresh.state, cx).pending()) return;
        audition<Event> steps{event, *teller, nullptr};
        host.running.root().waits(fresh.state, steps, cx);
    }
};

}  // namespace vigil::detail

namespace vigil::inspect {

// A trace grows with the stream, and a traced rule is many times slower: it is for tests and investigations.
auto traced(const vigil::detail::engine_part auto& part, trace& into) {
    return vigil::detail::map_rules(part, [whole = &into](const auto& rule) {
        return rule.with_action(vigil::detail::tracing_observer{{}, whole, rule.root.describe()});
    });
}

}  // namespace vigil::inspect
