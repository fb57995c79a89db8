// The conditions of a rule that open an attempt when they turn true.
#pragma once

#include <cstdint>
#include <vigil/engine/rule_host.hpp>

namespace vigil::detail {

VIGIL_INLINE void for_each_turning(const auto& root, const auto& visit) {
    for_each_node(root, [&]<class Node, class Place>(const Node& node, Place) VIGIL_INLINED {
        if constexpr (Node::watches_views && Place::is(role::may_open)) {
            if constexpr (Node::opens_on_turning) visit(node.condition);
        }
    });
}

// For a watch_list: the result has a bit for each condition that is true of a key.
template <class Rule>
auto test_of_turnings(running_rule<Rule>& running, engine_core& core) {
    return [&running, &core](const typename keying_of<Rule>::key& owner, bool on_empty_views) VIGIL_INLINED {
        rule_host<Rule> asking{running, core, &owner, on_empty_views ? view_sight::nothing : view_sight::open};
        frame<types<>> unbound;
        std::uint64_t truths = 0;
        int bit = 0;
        for_each_turning(running.root(), [&](const auto& condition) VIGIL_INLINED {
            truths |= std::uint64_t{root_context<false>(unbound, asking).holds(condition)} << bit++;
        });
        return truths;
    };
}

}  // namespace vigil::detail
