// Everything that follows from a rule's type: what it hears, what can open it, how it is keyed, what it must store.
#pragma once

#include <cstdint>
#include <vigil/core/keying.hpp>
#include <vigil/rule/rule.hpp>
#include <vigil/view/holds.hpp>
#include <vigil/view/view_set.hpp>

namespace vigil::detail {

template <class Input>
using as_any_input = types<any_input<Input>>;

// The steps through which a node hears inputs.
template <class Placed>
using ears_of = joined<types_if<is_event_step<typename Placed::node>, typename Placed::node>,
                       flat_map<typename Placed::node::template overhears<typename Placed::place>, as_any_input>>;

template <class Placed>
inline constexpr bool is_simple = size_of<typename Placed::node::part_types> == 0;

// A step that opens a forbidden pattern is waited for on its own. One that completes as it opens the rule never is.
template <class Placed, class Place = typename Placed::place>
inline constexpr bool is_waited_for =
    Place::is(role::overheard)
        ? Place::is(role::forbidden) && Place::is(role::may_open | role::stand_in) && is_simple<Placed>
        : !(is_simple<Placed> && Place::is(role::only_opens) && !Placed::node::has_timer);

template <class Placed>
using listeners_of = std::conditional_t<is_waited_for<Placed>, ears_of<Placed>, types<>>;

template <class Placed>
using openers_of = std::conditional_t<is_simple<Placed> && Placed::node::can_open && Placed::place::opens_rule,
                                      ears_of<Placed>, types<>>;

// A holds whose condition is the same for every attempt.
template <class Placed>
concept turning = Placed::node::opens_on_turning;

template <class Placed>
using other_than_turning = types_if<!turning<Placed>, Placed>;

template <class Placed>
using timers_of = types_if<Placed::node::has_timer, Placed>;
template <class Placed>
using movers_of = types_if<!Placed::node::template waits_once<typename Placed::place>, Placed>;
template <class Placed>
using splitters_of = types_if<Placed::node::splits, Placed>;
template <class Placed>
using watchers_of = types_if<Placed::node::watches_views, Placed>;
template <class Placed>
using change_watchers_of = types_if<!requires { Placed::node::watches_only_closes; }, Placed>;
template <class Placed>
using overlapping_openers_of = types_if<Placed::node::overlaps && Placed::place::opens_rule, Placed>;
template <class Placed>
using guards_of = std::conditional_t<Placed::place::is(role::forbidden), ears_of<Placed>, types<>>;

template <class Holder>
using view_reads_of = flat_map<leaves_of_node<Holder>, if_view_read>;
template <class Placed>
using view_reads_of_node = view_reads_of<typename Placed::node>;

template <class Placed>
using watched_reads_of = typename Placed::node::watched_reads;

template <class Step>
using input_of = typename Step::name::event;

template <class Step>
using as_input = types<input_of<Step>>;

// What the actions of a rule ask for between them.
template <class Actions>
struct action_plan;
template <class... Actions>
struct action_plan<types<Actions...>> {
    using starters = joined<typename Actions::starters...>;
    using enders = joined<typename Actions::enders...>;
    using warning_names = distinct<joined<typename Actions::warns_at...>>;
    using watched_by_actions = joined<std::conditional_t<Actions::watches_views, view_reads_of<Actions>, types<>>...>;

    static constexpr bool hears_failures = (Actions::hears_failures || ...);
    static constexpr bool hears_reports = (Actions::hears_reports || ...);
    static constexpr bool has_lifecycle = (Actions::shapes_lifecycle || ...);
    static constexpr bool enrols = (Actions::enrols || ...);
    static constexpr bool is_observed = ((Actions::observes != attention::none) || ...);
    static constexpr bool is_traced = ((Actions::observes == attention::traces) || ...);
    static constexpr bool cools_down = (is_kind<Actions, cooldown_action> || ...);
    static constexpr bool has_match_quota = (std::is_same_v<Actions, match_quota> || ...);
    static constexpr bool warns = size_of<warning_names> != 0;
    static constexpr bool paces_reports =
        ((std::is_same_v<Actions, report_count> || std::is_same_v<Actions, report_quota> ||
          std::is_same_v<Actions, final_report> || is_kind<Actions, report_delay>) ||
         ...);

    static constexpr bool is_stoppable = (std::is_base_of_v<stoppable, Actions> || ...);

    // Whether the user hears of attempts that do not match, so that each must be kept on its own.
    static constexpr bool follows_attempts = is_traced || warns || (hears_failures && (has_lifecycle || is_stoppable));
};

template <class Rule, class Asked = action_plan<typename Rule::action_types>>
struct plan : Asked {
    using pattern_type = typename Rule::pattern_type;
    using fields = typename Rule::key_fields;
    using nodes = nodes_of<pattern_type>;

    using listeners = distinct<flat_map<nodes, listeners_of>>;
    using openers = distinct<flat_map<nodes, openers_of>>;
    using guards = flat_map<nodes, guards_of>;
    using watchers = flat_map<nodes, watchers_of>;
    using view_reads =
        joined<flat_map<nodes, view_reads_of_node>, flat_map<typename Rule::action_types, view_reads_of>>;
    using watched_views =
        flat_map<joined<flat_map<watchers, watched_reads_of>, typename Asked::watched_by_actions>, view_of_read>;

    static constexpr std::size_t timers = size_of<flat_map<nodes, timers_of>>;
    static constexpr bool waits_once = size_of<flat_map<nodes, movers_of>> == 0;
    static constexpr bool splits = size_of<flat_map<nodes, splitters_of>> != 0;
    static constexpr bool watches_views = size_of<watchers> != 0;
    static constexpr bool watches_changes = size_of<flat_map<watchers, change_watchers_of>> != 0;  // not only closes
    static constexpr bool times_views = watches_views || size_of<typename Asked::watched_by_actions> != 0;
    static constexpr bool can_wait = size_of<listeners> != 0 || timers != 0;

    // An attempt keeps no room for the event that completes it, unless a trace reads that there.
    using closing_name = std::conditional_t<can_wait && !Asked::is_traced, typename pattern_type::closing_name, void>;
    using kept_frame = frame_without<typename pattern_type::binds, closing_name>;
    using completed_frame =
        std::conditional_t<std::is_void_v<closing_name>, kept_frame, closed_frame<kept_frame, closing_name>>;

    // Filing takes code for every step. A long pattern has one copy of it, in place of one for each type of input.
    static constexpr bool is_long = size_of<listeners> > 4;

    // Whether an attempt can open only when a condition on views has just turned true.
    static constexpr bool opens_on_turning =
        watches_changes && size_of<flat_map<flat_map<nodes, other_than_turning>, openers_of>> == 0;

    // Whether a change of a key's views can move its attempts only by turning a condition true or false.
    static constexpr bool watches_only_turnings =
        watches_changes && size_of<flat_map<watchers, other_than_turning>> == 0;

    // A view that the rule watches, or empties, cannot be another's too.
    static constexpr tenure view_tenure = Asked::has_lifecycle ? tenure::per_instance
                                          : has<typename Rule::action_types, in_scenario> && !watches_views
                                              ? tenure::shared
                                              : tenure::lasting;

    // Whether all the attempts of a key may be held as one.
    static constexpr bool can_share = !std::is_void_v<typename pattern_type::shared> &&
                                      size_of<typename Rule::broadcast_types> == 0 && !Asked::follows_attempts;

    // Each event of a burst opens an attempt that then collects the same events as the one before. Under
    // skip_past_match it can never win once their states are equal, and dropping it keeps a burst linear.
    static constexpr bool drops_followers =
        Rule::policy == overlap::skip_past_match && !Asked::hears_failures && !Asked::follows_attempts && !splits &&
        size_of<flat_map<nodes, overlapping_openers_of>> != 0 && forgetful<pattern_type>;

    template <class Input>
    static constexpr bool is_broadcast = has<typename Rule::broadcast_types, Input>;

    template <class Input>
    using if_keyed = types_if<!is_instant<Input> && !is_broadcast<Input>, Input>;
    template <class Read>
    using keyed_view_events =
        std::conditional_t<follows_rule<typename Read::view_type, fields>, events_viewed_by<Read>, types<>>;
    template <class Read>
    using own_view_events =
        std::conditional_t<is_table<typename Read::view_type, watched_views>, types<>, keyed_view_events<Read>>;
    template <class Read>
    using table_events = std::conditional_t<Read::view_type::window_type::timed, types<>, events_viewed_by<Read>>;

    using pattern_events = flat_map<inputs_of<pattern_type>, if_event>;
    using lifecycle_events = flat_map<joined<typename Asked::starters, typename Asked::enders>, as_input>;
    using events = distinct<joined<pattern_events, flat_map<view_reads, events_viewed_by>, lifecycle_events>>;
    using loadable_events = flat_map<view_reads, table_events>;

    // Those that start an instance by themselves, when no start_on says otherwise.
    using own_events = joined<flat_map<pattern_events, if_keyed>, flat_map<view_reads, own_view_events>>;
    using keyed_events =
        distinct<joined<own_events, flat_map<view_reads, keyed_view_events>, flat_map<lifecycle_events, if_keyed>>>;

    template <class Event>
    static constexpr bool is_ender = has<flat_map<typename Asked::enders, as_input>, Event>;
    template <class Event>
    static constexpr bool may_end_on = is_ender<Event> || Asked::has_match_quota;

    // Two steps of one type may hold different thresholds, so only a step that is unique is tested ahead or indexed.
    template <class Step>
    static constexpr bool is_unique = occurrences<Step, pattern_type> == 1;

    template <class Step>
    struct finder {
        template <class Placed>
        using if_here = types_if<std::is_same_v<typename Placed::node, Step>, typename Placed::place>;
    };
    template <class Step>
    using place_of = front_of<joined<flat_map<nodes, finder<Step>::template if_here>, types<root_place>>>;

    // Whether a step's condition can be tested on an attempt's own frame, without going through the operators above it.
    template <class Step>
    static constexpr bool is_testable_alone =
        is_unique<Step> && !place_of<Step>::is(role::stand_in) &&
        std::is_same_v<typename place_of<Step>::layers::outer, no_layer> &&
        !decltype(Step::condition)::template needs<typename Step::name>.event_only();

    using screened = distinct<joined<openers, listeners>>;
    static_assert(size_of<screened> <= 64, "a pattern has at most 64 steps: split it into rules that emit events.");

    template <class Step>
    static constexpr std::uint64_t bit_of = std::uint64_t{1} << index_in<screened, Step>;

    template <class Steps, class Input>
    static constexpr std::uint64_t bits_for = []<class... Each>(types<Each...>*) {
        return (std::uint64_t{0} | ... | (std::is_same_v<input_of<Each>, Input> ? bit_of<Each> : 0));
    }(static_cast<Steps*>(nullptr));
};

template <class Rule>
using keying_of = keying<typename Rule::key_fields, typename plan<Rule>::keyed_events>;

// What can be checked only once the rule is complete.
template <class Rule, class Fields = typename Rule::key_fields>
struct rule_checker {
    using misuses = types<misuse::key_not_chosen<label_of<typename Rule::pattern_type>>>;
};
template <class Rule, class... Fields>
struct rule_checker<Rule, types<Fields...>> {
    using rule_plan = plan<Rule>;

    template <class Step>
    using as_opener =
        types_if<rule_plan::template is_broadcast<input_of<Step>>, misuse::broadcast_opens<Step::name::text>>;

    template <class Event>
    using as_keyed = joined<types_if<rule_plan::template is_broadcast<Event>, misuse::broadcast_in_keyed_view<Event>>,
                            types_if<!(Fields::template covers<Event> && ...), misuse::event_lacks_key<Event>>>;

    template <class Read>
    using as_watched = types_if<!follows_rule<typename Read::view_type, types<Fields...>>,
                                misuse::watched_view_has_other_key<label_of<typename Rule::pattern_type>>>;

    template <class Placed>
    using as_watcher = flat_map<watched_reads_of<Placed>, as_watched>;

    using misuses =
        joined<flat_map<joined<typename rule_plan::openers, typename rule_plan::starters>, as_opener>,
               flat_map<typename rule_plan::keyed_events, as_keyed>, flat_map<typename rule_plan::watchers, as_watcher>,
               flat_map<typename rule_plan::watched_by_actions, as_watched>,
               types_if<rule_plan::paces_reports && !rule_plan::hears_reports,
                        misuse::nobody_hears_reports<label_of<typename Rule::pattern_type>>>>;
};

}  // namespace vigil::detail
