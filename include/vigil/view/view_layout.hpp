// How a rule holds each of its views: under which key, with which aggregates, and whether alone.
#pragma once

#include <cstdint>
#include <vigil/view/shared_view.hpp>

namespace vigil::detail {

template <class Read>
using view_of_read = types<typename Read::view_type>;

// Whether a view has a row per key of a rule that is keyed on these fields.
template <class View, class Fields>
inline constexpr bool follows_rule =
    std::is_same_v<typename View::key_fields, rule_key> || std::is_same_v<typename View::key_fields, Fields>;

// A view with a key of its own is a table, even if the rule has the same key, unless the rule waits on it.
template <class View, class Watched>
inline constexpr bool is_table = !std::is_same_v<typename View::key_fields, rule_key> && !has<Watched, View>;

// How a rule's views are held: for good, until an instance ends, or perhaps with other instances of a scenario.
enum class tenure : std::uint8_t { lasting, per_instance, shared };

// A store that is held in place. Its rows are numbered by the rule's index, or by one of its own.
template <class Store, class View, bool HasOwnKeys>
class own_view {
public:
    static constexpr bool has_own_keys = HasOwnKeys;

    own_view(const View& view, workspace& space, auto& rule_keys)
        : keys_(space.pool), store_(view, space, choose_keys(rule_keys)) {}

    VIGIL_INLINE Store& store() { return store_; }
    VIGIL_INLINE const Store& store() const { return store_; }
    static constexpr bool is_fed_here() { return true; }

    static constexpr int saved_lists = Store::saved_lists;
    void persist(auto& archive, bool is_table, timestamp now) { store_.persist(archive, is_table, now); }

private:
    auto& choose_keys([[maybe_unused]] auto& rule_keys) {
        if constexpr (HasOwnKeys) {
            return keys_;
        } else {
            return rule_keys;
        }
    }

    [[no_unique_address]] key_index_if<HasOwnKeys, typename Store::key> keys_;
    Store store_;
};

// `Reads` are the view_read leaves of the rule, and `Watched` the views that it waits on. Unless they are `Timed`,
// views let events go only before they are read.
template <class Reads, class Watched, class RuleKeying, tenure Tenure, bool Timed, bool Spread>
struct view_layout {
    using views = distinct<flat_map<Reads, view_of_read>>;
    using key = typename RuleKeying::key;

    template <class View>
    static constexpr bool keyed = follows_rule<View, typename RuleKeying::fields>;

    // Whether a view goes on without the key's instance. A table with the rule's key does only on the key's own shard.
    template <class View, bool OwnsKey = true>
    static constexpr bool is_apart = OwnsKey ? is_table<View, Watched> : !keyed<View>;

    // One index serves the views that have the rule's key. Ending every instance walks it, so a table that outlasts
    // them has its own. Batches that close together must agree on their numbers.
    template <class View>
    static constexpr bool shares_keys =
        keyed<View> && (Tenure != tenure::per_instance || !is_apart<View> || batched<typename View::window_type>);

    template <class View>
    using if_sharing = types_if<shares_keys<View>, View>;

    using rule_keys = key_index_if<Tenure != tenure::shared && size_of<flat_map<views, if_sharing>> != 0, key>;

    template <class View>
    struct of {
        template <class Read>
        using column_of = types_if<std::is_same_v<typename Read::view_type, View> &&
                                       !std::is_same_v<typename Read::column_type::aggregate, counter>,
                                   typename Read::column_type>;

        using key_fields = std::conditional_t<keyed<View>, typename RuleKeying::fields, typename View::key_fields>;
        using keys = std::conditional_t<keyed<View>, RuleKeying, keying<key_fields, typename View::events>>;
        using store =
            view_store<View, keys, distinct<flat_map<Reads, column_of>>,
                       Tenure == tenure::per_instance && !is_apart<View>, Timed, Timed && Spread && keyed<View>>;

        // Reads of one type may have different values, unless there is only one, or they have none.
        static constexpr bool may_have_twins =
            count_in<flat_map<Reads, view_of_read>, View> > 1 && !View::has_no_values;

        using holder = std::conditional_t<Tenure == tenure::shared, view_lease<store, View>,
                                          own_view<store, View, !shares_keys<View>>>;
    };
};

}  // namespace vigil::detail
