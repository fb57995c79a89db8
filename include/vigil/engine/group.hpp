// Parts that run side by side, in order. Their types are known, so an event compiles to those that listen for it.
#pragma once

#include <cstddef>
#include <utility>
#include <vigil/engine/detector.hpp>

namespace vigil::detail {

template <class Indexes, class... Parts>
class indexed_group;

template <std::size_t... Is, class... Parts>
class indexed_group<std::index_sequence<Is...>, Parts...> {
    template <std::size_t I, class Part>
    struct cell {
        cell(Part&& part, const lodging& home) : runner(std::move(part), home) {}
        runner_of<Part> runner;
    };
    struct cells : cell<Is, Parts>... {
        explicit cells([[maybe_unused]] const lodging& home, Parts&&... parts)
            : cell<Is, Parts>(std::move(parts), home)... {}
    };

public:
    using events = distinct<joined<typename runner_of<Parts>::events...>>;
    using loadable_events = distinct<joined<typename runner_of<Parts>::loadable_events...>>;

    explicit indexed_group(const lodging& home, Parts... parts) : runners_(home, std::move(parts)...) {}

    VIGIL_INLINE void for_each([[maybe_unused]] const auto& visit) {
        (visit(static_cast<cell<Is, Parts>&>(runners_).runner), ...);
    }

    template <class Event>
    VIGIL_INLINE void dispatch(const Event& event, engine_core& core) {
        for_each([&]<class Runner>(Runner& runner) VIGIL_INLINED {
            if constexpr (has<typename Runner::events, Event>) runner.on_event(event, core);
        });
    }

    VIGIL_INLINE timestamp next_due() {
        timestamp due = never;
        for_each([&](auto& runner) VIGIL_INLINED { due = sooner(due, runner.next_due()); });
        return due;
    }

private:
    cells runners_;
};

template <class... Parts>
using runner_group = indexed_group<std::index_sequence_for<Parts...>, Parts...>;

// A part that is refused gives way to an idle rule, so that its one error is not followed by a page of others.
template <class Part>
auto checked(Part given) {
    static_assert(engine_part<Part>, "an engine runs rules: wrap the pattern as rule(\"name\", pattern).per(key).");
    if constexpr (any_rule<Part>) {
        [[maybe_unused]] const first_misuse<typename rule_checker<Part>::misuses> verdict{};
    }
    if constexpr (requires { requires !any_rule<Part> || size_of<typename rule_checker<Part>::misuses> == 0; } &&
                  engine_part<Part>) {
        return given;
    } else {
        return rule("refused", event<no_misuse, "refused">).global();
    }
}

template <class Part>
using checked_part = decltype(checked(std::declval<Part>()));

}  // namespace vigil::detail
