// The conditions of a rule's holds that are the same for every attempt, and so are tested once for each key.
#pragma once

#include <cstdint>
#include <vigil/engine/rule_host.hpp>
#include <vigil/engine/watch_list.hpp>

namespace vigil::detail {

// Those that open an attempt when they turn true, or else the others. Unlike for_each_node, it is on an event's path.
template <bool Opening = true, class Place = root_place, class Node>
VIGIL_INLINE void for_each_turning([[maybe_unused]] const Node& node, const auto& visit) {
    if constexpr (Place::is(role::may_open) == Opening && requires { requires Node::opens_on_turning; })
        visit(node.condition);
    for_each_index<size_of<typename Node::part_types>>([&]<std::size_t I>() VIGIL_INLINED {
        for_each_turning<Opening, typename Node::template place_of<Place, I>>(node.template part<I>(), visit);
    });
}

// Reads the views at a row that is in hand.
template <class Rule>
struct row_host : rule_host<Rule> {
    key_number<typename keying_of<Rule>::key> row;
};

// For a watch_list. What a later step's condition throws is left for its attempts to report, if it has any.
template <class Rule>
VIGIL_INLINE auto test_of_turnings(running_rule<Rule>& running, engine_core& core) {
    return [&running, &core](auto row, bool on_empty_views) VIGIL_INLINED {
        const view_sight sight = on_empty_views ? view_sight::nothing : view_sight::open;
        row_host<Rule> asking{{running, core, &running.views.keys().key_of(row), sight}, row};
        frame<types<>> unbound;
        auto cx = root_context<false>(unbound, asking);
        truths found{.are_whole = plan<Rule>::watches_only_turnings};
        int bit = 0;
        const auto note = [&](bool is_so) VIGIL_INLINED { found.bits |= std::uint64_t{is_so} << bit++; };
        for_each_turning(running.root(), [&](const auto& condition) VIGIL_INLINED { note(cx.holds(condition)); });
        if constexpr (plan<Rule>::watches_only_turnings) {
            for_each_turning<false>(running.root(), [&](const auto& condition) VIGIL_INLINED {
                attempt_to([&]() VIGIL_INLINED { note(is_true(condition.eval(cx.reading_of(no_candidate{})))); },
                           [&]() VIGIL_INLINED { found.are_whole = false, note(false); });
            });
        }
        return found;
    };
}

}  // namespace vigil::detail
