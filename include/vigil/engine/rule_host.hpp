// What conditions and matches may ask of the engine.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vigil/engine/plan.hpp>

namespace vigil::detail {

template <class Rule>
struct running_rule;

template <class Rule>
struct rule_host {
    using key_type = typename keying_of<Rule>::key;

    running_rule<Rule>& running;
    engine_core& core;
    const key_type* owner;
    view_sight sight = view_sight::open;

    VIGIL_INLINE timestamp now() const { return core.now; }
    VIGIL_INLINE const key_type& key() const { return *owner; }
    std::string_view rule_name() const { return running.space.name; }
    std::string_view instance() const { return running.space.instance; }
    VIGIL_INLINE const auto& views() const { return running.views; }
    VIGIL_INLINE block_pool& pool() const { return running.space.pool; }

    VIGIL_INLINE void guard(const auto& action) const { core.guard(running.space.name, action); }
    void fail(error_kind kind, const std::string& problem) const { core.fail(kind, running.space.name, problem); }

    template <class Frame>
    VIGIL_INLINE void report_match([[maybe_unused]] const Frame& bound) const {
        if constexpr (std::is_empty_v<Frame>) {
            static const Frame unbound;  // g++ would warn that the attempt's own, having no bytes, is not initialised
            running.report_match(unbound, core, detached(key()), sight);
        } else {
            running.report_match(bound, core, detached(key()), sight);
        }
    }

    void show_closed_batches() { sight = view_sight::closed; }
    bool has_turned_true(const void* condition) const { return running.watches.has_turned_true(condition, key()); }

    template <class Step>
    static constexpr bool has_screened = false;
};

}  // namespace vigil::detail
