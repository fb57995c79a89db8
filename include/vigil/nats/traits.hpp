// What the type of a rule says about spreading it over machines, beyond what it says about threads.
#pragma once

#include <string_view>
#include <vigil/live/shards/traits.hpp>
#include <vigil/nats/keys.hpp>
#include <vigil/nats/program.hpp>
#include <vigil/pattern/count_in_window.hpp>
#include <vigil/pattern/within.hpp>

namespace vigil::nats::detail {

// Empty if nothing in its type keeps it on one partition.
template <class Part>
constexpr std::string_view why_whole() {
    if constexpr (core::is_kind<Part, core::basic_scenario>) {
        return "its instances may hear any key";
    } else if constexpr (core::any_rule<Part>) {
        if (!is_portable_key<typename core::keying_of<Part>::key>)
            return "its key has no hash that is the same on every machine (key on its members instead)";
    }
    return core::why_whole<Part>();
}

template <class Part>
concept spreadable = core::any_rule<Part> && why_whole<Part>().empty();

// The deadlines of these two operators only ever end an attempt.
template <class Placed, class Node = typename Placed::node>
using completing_timers = core::types_if<
    Node::has_timer && !core::is_kind<Node, core::within_pattern> && !core::is_kind<Node, core::count_pattern>, Placed>;

template <class Placed>
using opening_watchers = core::types_if<Placed::place::opens_rule, Placed>;

// A sweep is a pass over many keys, at an instant or a broadcast.
template <class Part>
constexpr emitting_order emitting_order_of() {
    if constexpr (spreadable<Part>) {
        using plan = core::plan<Part>;
        const bool matches_in_sweeps = core::size_of<core::flat_map<typename plan::nodes, completing_timers>> != 0 ||
                                       core::size_of<typename Part::broadcast_types> != 0 || plan::watches_views;
        const bool acts_in_sweeps =
            matches_in_sweeps || plan::hears_failures || plan::warns || plan::has_lifecycle || plan::hears_reports;
        const bool opens_in_sweeps = core::size_of<core::flat_map<typename plan::watchers, opening_watchers>> != 0;
        if (core::size_of<core::emitted_by<Part>> == 0 || !acts_in_sweeps) return emitting_order::by_cause;
        if ((opens_in_sweeps && plan::can_wait) || (matches_in_sweeps && plan::hears_reports))
            return emitting_order::unknown;
        return emitting_order::by_rank;
    } else {
        return emitting_order::by_cause;
    }
}

// The events that fill a table with another key than the rule's, which every partition needs in full.
template <class Rule>
struct tables_of {
    template <class Read>
    using events_of = std::conditional_t<core::follows_rule<typename Read::view_type, typename Rule::key_fields>,
                                         core::types<>, core::events_viewed_by<Read>>;

    using events = core::flat_map<typename core::plan<Rule>::view_reads, events_of>;
};

}  // namespace vigil::nats::detail
