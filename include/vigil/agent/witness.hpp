// Traces are kept of rules. So a kind that is traced tells a rule of its own what each agent does, as text.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vigil/engine/detector.hpp>
#include <vigil/pattern/repeat.hpp>
#include <vigil/pattern/sequence.hpp>

namespace vigil::detail::agents {

enum class milestone : std::uint8_t { started, entered, ended };

template <class Id, milestone What>
struct news {
    Id agent;
    std::string text;
};

template <class Id>
auto witness_rule(const std::string& name) {
    using started = news<Id, milestone::started>;
    using entered = news<Id, milestone::entered>;
    using ended = news<Id, milestone::ended>;
    return rule(name,
                sequence(event<started, "start">, repeat(event<entered, "state">).at_least(0), event<ended, "end">))
        .per(field<&started::agent, &entered::agent, &ended::agent>);
}

template <class Rule>
struct witness_option {
    Rule rule;
};

template <std::size_t I, class Option>
struct witness {
    explicit witness(const Option&) {}
    static void hear(const auto&, engine_core&) {}
    static void start_over(engine_core&) {}
};

template <std::size_t I, class Rule>
struct witness<I, witness_option<Rule>> {
    detector<Rule> listener;

    explicit witness(const witness_option<Rule>& given) : listener(given.rule) {}
    void hear(const auto& make_news, engine_core& core) { listener.on_event(make_news(), core); }
    void start_over(engine_core& core) { listener.end_all(core); }
};

// One for each trace that is kept of the kind, and so mostly none.
template <class Indexes, class... Options>
struct witness_set;
template <std::size_t... Is, class... Options>
struct witness_set<std::index_sequence<Is...>, Options...> : witness<Is, Options>... {
    explicit witness_set(const tuple<Options...>& options) : witness<Is, Options>(hana::at_c<Is>(options))... {}

    VIGIL_INLINE void tell(const auto& make_news, engine_core& core) {
        (witness<Is, Options>::hear(make_news, core), ...);
    }

    void start_over(engine_core& core) { (witness<Is, Options>::start_over(core), ...); }
};

template <class... Options>
using witnesses = witness_set<std::index_sequence_for<Options...>, Options...>;

}  // namespace vigil::detail::agents

template <class Id, vigil::detail::agents::milestone What>
struct fmt::formatter<vigil::detail::agents::news<Id, What>> : fmt::formatter<std::string_view> {
    auto format(const auto& told, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(told.text, context);
    }
};
