// broker<Events...>: the part of an engine that subscribers talk to, and publish_to, which gives it a rule's matches.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/subscription/handle.hpp>

namespace vigil {

// It lists each type that is subscribed to, and each that a published rule binds.
template <class... Events>
struct [[nodiscard]] broker {
    static_assert(detail::size_of<detail::distinct<detail::types<Events...>>> == sizeof...(Events),
                  "a broker lists each event type once: take out the repeat.");

    using runner = detail::pubsub::broker_runner<Events...>;
    using handle = broker_handle<Events...>;
    using notice = vigil::notice<Events...>;

    std::string name;
    std::chrono::nanoseconds memory = std::chrono::hours{1};
    std::vector<std::function<void(handle)>> starters;
    std::vector<std::function<void(handle)>> restorers;

    explicit broker(std::string called = "broker") : name(std::move(called)) {}

    // Calls function(handle) as the engine gets its first time: for an engine that is not yours, such as a test's.
    broker on_start(std::function<void(handle)> function) const {
        broker changed = *this;
        changed.starters.push_back(std::move(function));
        return changed;
    }

    // Calls function(handle) before the first input after a restore that has left subscriptions without callbacks.
    broker on_restore(std::function<void(handle)> function) const {
        broker changed = *this;
        changed.restorers.push_back(std::move(function));
        return changed;
    }

    // How long a subscription that is over keeps its status, and its mailbox its notices.
    template <class Rep, class Period>
    broker remember_for(std::chrono::duration<Rep, Period> span) const {
        broker changed = *this;
        changed.memory = detail::to_nanoseconds(span);
        detail::fixed_span{changed.memory}.validate(detail::validator{name}, "remember_for");
        return changed;
    }
};

struct publishing {
    std::string topic{};  // the rule's name if empty
    int priority = 0;
};

namespace detail::pubsub {

template <class... Events>
struct publish_action : action_base {
    std::string broker;
    publication how;
    noticeboard<Events...>* board = nullptr;

    template <class Rule>
    void on_join(const Rule& rule, engine_core& core) {
        board = &core.listed.shared<noticeboard<Events...>>(broker);
        how.number = board->number_of(rule.name, steps_of<types<Events...>, typename Rule::pattern_type::binds>());
        if (core.instance != nullptr && board->runner != nullptr) how.owner = board->runner->owner_of_instance(core);
    }

    void on_match(const auto& match, engine_core& core) {
        if (board->runner == nullptr) [[unlikely]] {
            return core.fail(error_kind::refused, match.rule_name(),
                             fmt::format("it publishes to the broker \"{}\", which is not in this engine", broker));
        }
        board->runner->publish(match, how, core);
    }
};

}  // namespace detail::pubsub

// For rule.with_action(...). The matches go to the broker of that name in whichever engine runs the rule.
template <class... Events>
auto publish_to(const broker<Events...>& hub, publishing options = {}) {
    if (!options.topic.empty()) options.topic = detail::pubsub::checked_topic(std::move(options.topic));
    return detail::pubsub::publish_action<Events...>{{}, hub.name, {std::move(options.topic), options.priority}};
}

}  // namespace vigil
