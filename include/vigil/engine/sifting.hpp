// Which events a rule would do nothing with, so that a range can pass over them.
#pragma once

#include <type_traits>
#include <vigil/condition/sieve.hpp>
#include <vigil/engine/plan.hpp>

namespace vigil::detail {

template <class Rule, class Event, class Steps = typename plan<Rule>::screened>
struct sifting;

template <class Rule, class Event, class... Steps>
struct sifting<Rule, Event, types<Steps...>> {
    using rule_plan = plan<Rule>;

    template <class Step>
    static constexpr bool hears = std::is_same_v<input_of<Step>, Event>;

    static constexpr bool is_possible =
        !rule_plan::has_lifecycle && !rule_plan::is_observed &&
        !has<flat_map<typename rule_plan::view_reads, events_viewed_by>, Event> &&
        ((!hears<Steps> || (rule_plan::template is_unique<Steps> && sieve_of<Steps>::sifts)) && ...);

    VIGIL_INLINE static bool lets_through(const typename Rule::pattern_type& root, const Event& event) {
        return (0 | ... | int{fits<Steps>(root, event)}) != 0;
    }

private:
    template <class Step>
    VIGIL_INLINE static bool fits([[maybe_unused]] const auto& root, [[maybe_unused]] const Event& event) {
        if constexpr (hears<Step>) {
            return sieve_of<Step>::lets_through(find_node<Step>(root).condition,
                                                reading_only<typename Step::name>(event, {}));
        } else {
            return false;
        }
    }
};

}  // namespace vigil::detail
