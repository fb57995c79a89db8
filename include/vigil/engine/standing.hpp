// Where an attempt stands, as its pattern's waits() tells it.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vigil/core/print.hpp>
#include <vigil/engine/running_rule.hpp>

namespace vigil::detail {

// An agenda that notes the furthest step at which an attempt waits, and its next deadline.
struct standing {
    static constexpr bool wants_every_step = true;  // also those that their operator listens for

    std::string_view step;
    timestamp due = never;

    void wake_at(timestamp deadline) { due = sooner(due, deadline); }

    template <class Step, class Context>
    void listen(const Step&, const Context&) {
        if (!Context::place::is(role::forbidden) && !Step::name::text.view().empty()) step = Step::name::text.view();
    }
};

template <class Rule>
standing standing_of(auto& attempt, const rule_host<Rule>& host) {
    standing found;
    host.running.root().waits(attempt.state, found, root_context<false>(attempt.bound, host));
    return found;
}

// A global rule's key is spelt as nothing.
template <class Key>
std::string key_text(const Key& key) {
    return std::is_same_v<Key, std::tuple<>> ? std::string{} : printed(key);
}

// In a scenario, a key goes by its instance's name too.
inline std::string in_instance(std::string_view instance, const std::string& key) {
    return instance.empty() ? key : fmt::format("{}{}{}", instance, key.empty() ? "" : "/", key);
}

}  // namespace vigil::detail
