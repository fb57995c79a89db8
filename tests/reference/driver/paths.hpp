// Asks the engine which of its mechanisms it chose for a rule, so that a test can tell when one goes unexercised.
#pragma once

#include <string>
#include <type_traits>
#include <vigil/vigil.hpp>

namespace reference {

namespace inner = vigil::detail;

template <class Rule, class Step>
void add_index_path(std::string& paths) {
    using plan = inner::plan<Rule>;
    using input = inner::input_of<Step>;
    using chosen = inner::index_plan<Rule>;
    using index = typename chosen::template index_of<Step>;

    paths += plan::template is_broadcast<input> ? " broadcast_" : " ";
    paths += std::is_same_v<index, inner::list_index>           ? "list_index"
             : std::is_same_v<index, inner::chain_list_index>   ? "chain_list_index"
             : std::is_same_v<index, inner::queue_index>        ? "pairing_queue"
             : inner::is_kind<index, inner::hashed_queue_index> ? "pairing_hash"
             : inner::is_kind<index, inner::tree_index>         ? "pairing_tree"
             : inner::is_kind<index, inner::hash_index>         ? "hash_index"
             : inner::is_kind<index, inner::ordered_index>      ? "ordered_index"
                                                                : "either_index";
    if (!std::is_same_v<typename chosen::template filed_with<Step>, Step>) paths += " shared_index";
}

template <class Rule>
std::string paths_of(const Rule& rule) {
    using plan = inner::plan<Rule>;
    using shared = typename Rule::pattern_type::shared;

    std::string paths = plan::has_lifecycle ? "lifecycle" : "";
    if constexpr (plan::can_share) {
        if constexpr (shared::always_usable) {
            return paths + " shared_count";
        } else {
            if (shared{rule.root}.usable()) return paths + " shared_run";
            paths += " run_too_long_to_share";
        }
    }
    if (inner::suits_nursery<Rule>()) paths += " nursery";
    [&]<class... Steps>(inner::types<Steps...>*) {
        (add_index_path<Rule, Steps>(paths), ...);
    }(static_cast<typename plan::listeners*>(nullptr));
    if (plan::timers != 0) paths += " timer_lanes";
    if (plan::drops_followers) paths += " dropped_followers";
    if (plan::opens_on_turning) paths += " opens_on_turning";
    if (plan::watches_only_turnings) paths += " watches_only_turnings";
    return paths;
}

// With one lane, a deadline that is sooner than the lane's first can only have gone to the heap.
template <class Rule>
inline constexpr bool has_one_timer_lane = inner::plan<Rule>::timers == 1 && !inner::plan<Rule>::times_views;

}  // namespace reference
