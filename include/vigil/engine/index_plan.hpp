// Which index each step of a rule gets, which steps share one, and whether the rule's keys need partitions.
#pragma once

#include <type_traits>
#include <vigil/engine/either_index.hpp>
#include <vigil/engine/pairing_indexes.hpp>
#include <vigil/engine/plan.hpp>

namespace vigil::detail {

template <class Step, class Term>
using index_on =
    std::conditional_t<Term::kind == index_kind::ordered, ordered_index<Step, Term>, hash_index<Step, Term>>;

template <class Step, class Term>
std::type_identity<index_on<Step, Term>> index_on_each(types<Term>*);
template <class Step, class First, class Second, class... Others>
std::type_identity<either_index<index_on<Step, First>, index_on<Step, Second>, index_on<Step, Others>...>>
index_on_each(types<First, Second, Others...>*);

template <class Step, bool Unique>
auto choose_index() {
    using term = index_term<decltype(Step::condition), typename Step::name>;
    if constexpr (!Unique || term::kind == index_kind::none) {
        return std::type_identity<list_index>{};
    } else {
        return decltype(index_on_each<Step>(static_cast<typename term::alternatives*>(nullptr))){};
    }
}

// The counterpart of an index that yields its attempts oldest first.
template <class Index>
struct pairing_form : std::type_identity<void> {};
template <>
struct pairing_form<list_index> : std::type_identity<queue_index> {};
template <class Step, class Term>
struct pairing_form<hash_index<Step, Term>> : std::type_identity<hashed_queue_index<Step, Term>> {};
template <class Step, class Term>
struct pairing_form<ordered_index<Step, Term>> : std::type_identity<tree_index<Step, Term>> {};

template <class Placed>
using steady_group_of =
    types_if<(size_of<typename Placed::node::steady_steps> > 1), typename Placed::node::steady_steps>;

template <class Rule, class Listeners = typename plan<Rule>::listeners>
struct index_plan;

template <class Rule, class... Steps>
struct index_plan<Rule, types<Steps...>> {
    using rule_plan = plan<Rule>;
    using key = typename keying_of<Rule>::key;

    template <class Step>
    using chosen = typename decltype(choose_index<Step, rule_plan::template is_unique<Step>>())::type;

    template <class Step>
    static constexpr bool is_listed = std::is_same_v<chosen<Step>, list_index>;
    static constexpr bool has_only_lists = (is_listed<Steps> && ...);

    // A broadcast has no key, so the attempts that wait for one are filed together.
    template <class Step>
    static constexpr bool is_keyless = rule_plan::template is_broadcast<input_of<Step>>;

    template <class Input>
    using steps_hearing = joined<types_if<std::is_same_v<input_of<Steps>, Input>, Steps>...>;

    // Whether it alone hears its input, and can only bind it, which the oldest attempt then does.
    template <class Step>
    static constexpr bool pairs_off = [] {
        if constexpr (Rule::policy == overlap::oldest_first) {
            return size_of<steps_hearing<input_of<Step>>> == 1 && !is_keyless<Step> && !is_instant<input_of<Step>> &&
                   rule_plan::template is_unique<Step> && !has<typename rule_plan::guards, Step> &&
                   !std::is_void_v<typename pairing_form<chosen<Step>>::type>;
        } else {
            return false;
        }
    }();

    template <class Input>
    static constexpr bool takes_turns = ((std::is_same_v<input_of<Steps>, Input> && pairs_off<Steps>) || ...);

    // Steps at which an attempt always waits together, and that would file it alike, share the index of the first.
    template <class Step>
    struct sharing {
        template <class Other>
        static constexpr bool may_share =
            has<types<Steps...>, Other> && rule_plan::template is_unique<Other> && !pairs_off<Other>;
        template <class Other>
        using if_alike = types_if<may_share<Step> && may_share<Other> && is_keyless<Other> == is_keyless<Step> &&
                                      std::is_same_v<typename chosen<Other>::filed_by, typename chosen<Step>::filed_by>,
                                  Other>;
        template <class Group>
        using alike_in_group = flat_map<std::conditional_t<has<Group, Step>, Group, types<>>, if_alike>;

        using groups = flat_map<typename rule_plan::nodes, steady_group_of>;
        using first = front_of<joined<flat_map<groups, alike_in_group>, types<Step>>>;
    };
    template <class Step>
    using filed_with = typename sharing<Step>::first;
    using filed_steps = joined<types_if<std::is_same_v<filed_with<Steps>, Steps>, Steps>...>;

    // The name of the event that every attempt opens with, if the key can be read from that.
    template <class Binding>
    using if_keeps_key =
        types_if<Binding::count == arity::one && keying_of<Rule>::template is_kept_by<typename Binding::name::event>,
                 typename Binding::name>;
    using key_holder =
        front_of<joined<flat_map<typename Rule::pattern_type::binds_on_opening, if_keeps_key>, types<void>>>;

    template <class Step>
    static constexpr bool is_local = !is_keyless<Step> && chosen<Step>::reads_partition;
    template <class Step>
    static constexpr bool is_own_list = is_listed<Step> && is_local<Step> && std::is_same_v<filed_with<Step>, Step>;

    // A partition holds what the attempts of a key have in common. If that is one list at most, and nothing asks
    // about a key as a whole, a hash chain does as well: an attempt then opens with no lookup, and is one object.
    static constexpr bool has_partitions =
        !rule_plan::can_wait || std::is_empty_v<key> || rule_plan::is_observed || rule_plan::has_lifecycle ||
        rule_plan::hears_reports || size_of<typename rule_plan::view_reads> != 0 ||
        !(Rule::policy == overlap::all ||
          (Rule::policy == overlap::oldest_first && size_of<typename Rule::broadcast_types> == 0)) ||
        (std::is_void_v<key_holder> && !(std::is_trivially_destructible_v<key> && std::semiregular<key>)) ||
        (0 + ... + int{is_own_list<Steps>}) > 1 ||
        ((is_local<Steps> && (!is_listed<Steps> || pairs_off<Steps>)) || ...);

    template <class Step>
    using index_of =
        std::conditional_t<pairs_off<Step>, typename pairing_form<chosen<Step>>::type,
                           std::conditional_t<is_local<Step> && !has_partitions, chain_list_index, chosen<Step>>>;

    template <class Input>
    static constexpr bool needs_partition_for =
        ((std::is_same_v<input_of<Steps>, Input> && index_of<Steps>::reads_partition) || ...);

    // Whether Input is heard through a threshold, which most events fall short of, and by nothing outside the
    // partition.
    template <class Input>
    static constexpr bool is_gated_for =
        ((std::is_same_v<input_of<Steps>, Input> && !is_listed<Steps>) || ...) &&
        !((std::is_same_v<input_of<Steps>, Input> && index_of<Steps>::finds_other_keys) || ...);
};

}  // namespace vigil::detail
