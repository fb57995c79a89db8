// All the views of one rule. Each is stored once, with the aggregates that the rule reads from it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>
#include <vigil/core/revision.hpp>
#include <vigil/view/shared_view.hpp>
#include <vigil/view/view_family.hpp>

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

// `Reads` are the view_read leaves of the rule, and `Watched` the views that it waits on.
template <class Reads, class Watched, class RuleKeying, tenure Tenure, bool Ranked>
class view_set {
    using views = distinct<flat_map<Reads, view_of_read>>;

    template <class View>
    static constexpr bool keyed = follows_rule<View, typename RuleKeying::fields>;

    // Whether a view goes on without the key's instance. A table with the rule's key does only on the key's own shard.
    template <class View, bool OwnsKey = true>
    static constexpr bool is_apart = OwnsKey ? is_table<View, Watched> : !keyed<View>;

    template <class View>
    struct layout {
        template <class Read>
        using column_of = types_if<std::is_same_v<typename Read::view_type, View> &&
                                       !std::is_same_v<typename Read::column_type::aggregate, counter>,
                                   typename Read::column_type>;

        using key_fields = std::conditional_t<keyed<View>, typename RuleKeying::fields, typename View::key_fields>;
        using keys = std::conditional_t<keyed<View>, RuleKeying, keying<key_fields, typename View::events>>;
        using store = view_store<View, keys, distinct<flat_map<Reads, column_of>>,
                                 Tenure == tenure::per_instance && !is_apart<View>, Ranked && keyed<View>>;
        using holder = std::conditional_t<Tenure == tenure::shared, view_lease<store, View>, own_view<store, View>>;
    };

    template <class View>
    using family = view_family<typename layout<View>::holder>;

    template <class... Views>
    struct families : family<Views>... {};

    template <class... Views>
    struct view_lists : std::vector<Views>... {
        template <class View>
        const std::vector<View>& of() const {
            return *this;
        }
        template <class View>
        void add(const View& view) {
            std::vector<View>::push_back(view);
        }
    };

public:
    // The view of each read of a rule, in order.
    using as_read = applied<views, view_lists>;

    template <class Read>
    void include(const Read& read, workspace& space) {
        family_of<typename Read::view_type>().include(read.view, space);
    }

    // Reads can neither part nor come to share a store, since a store is not copied or moved.
    static bool can_adapt(const as_read& before, const as_read& after) {
        bool can = true;
        for_each_type<views>([&]<class View> {
            const std::vector<View>& old = before.template of<View>();
            const std::vector<View>& wanted = after.template of<View>();
            for (std::size_t i = 0; i < old.size(); ++i)
                can = can && first_like(old[i], old) == first_like(wanted[i], wanted);
        });
        return can;
    }

    // In a replacement each store goes on as the view in the place of its first read.
    template <revision How>
    void adapt(const as_read& before, const as_read& after, [[maybe_unused]] workspace& space,
               [[maybe_unused]] timestamp now) {
        for_each_type<views>([&]<class View> {
            const std::vector<View>& wanted = after.template of<View>();
            if constexpr (How == revision::edit) {
                family_of<View>().keep_only([&](const View& held) {
                    return std::ranges::any_of(wanted, [&](const View& each) { return can_stand_for(held, each); });
                });
                for (const View& each : wanted) family_of<View>().include(each, space);
            } else {
                family_of<View>().for_each([&](auto& held) {
                    held.store().adapt_to(wanted[first_like(held.store().view(), before.template of<View>())], now);
                });
            }
        });
    }

    // Views are matched by the place of their reads in the rule. Reads that are equal share a store, and under other
    // values they may not, so each says which read's store it had. Of those that have become equal, the fullest serves.
    void persist(const auto& for_each_read, auto& archive, engine_core& core) {
        struct saved_read {
            const void* holder;
            std::span<char> lists{};    // that it had
            std::span<char> fullest{};  // in the first read of a holder
        };
        std::vector<saved_read> reads;
        const auto for_each_holder = [&](const auto& visit) {
            std::size_t own = 0;
            for_each_read([&]<class Read>(const Read& read) {
                using view = typename Read::view_type;
                auto& holder = to_save(family_of<view>().holder_of(read.view));
                if (own == reads.size()) reads.push_back({&holder});
                const auto first = std::ranges::find(reads, &holder, &saved_read::holder) - reads.begin();
                visit(own++, static_cast<std::size_t>(first), holder.saved_lists,
                      [&] { holder.persist(archive, !keyed<view>, core.now); });
            });
        };
        for_each_holder([&](std::size_t own, std::size_t first, int lists, const auto& contents) {
            std::size_t source = archive.restoring() ? own : first;
            archive.common(source);
            archive.require(source <= own, "an earlier view");
            if (archive.restoring()) {
                reads[own].lists = source == own ? archive.skip_lists(lists) : reads[source].lists;
                if (reads[own].lists.size() >= reads[first].fullest.size()) reads[first].fullest = reads[own].lists;
            } else if (source == own) {
                contents();
            }
        });
        if (!archive.restoring()) return;
        for_each_holder([&](std::size_t own, std::size_t first, int /*lists*/, const auto& contents) {
            if (own == first) archive.come_back_to(reads[own].fullest, contents);
        });
    }

    // Tables belong to no instance, so they stay.
    template <bool OwnsKey = true>
    void forget(coded<typename RuleKeying::key> owner) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] auto& store) {
            if constexpr (!is_apart<View, OwnsKey>) store.forget(owner);
        });
    }

    void forget_all() {
        for_each_store([]<class View>(View*, [[maybe_unused]] auto& store) {
            if constexpr (!is_apart<View>) store.forget_all();
        });
    }

    template <bool OwnsKey, class Event>
    VIGIL_INLINE void take_in_tables(const Event& event, engine_core& core) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] auto& store) VIGIL_INLINED {
            if constexpr (is_apart<View, OwnsKey> && has<typename View::events, Event>) store.take(event, core, ignore);
        });
    }

    // An earlier() view takes an event once the attempts have seen it. `changed` hears of each key of the rule whose
    // row changes.
    template <bool Earlier, class Event>
    VIGIL_INLINE void take(const Event& event, engine_core& core, const auto& changed) {
        for_each_store<true>([&]<class View>(View*, auto& store) VIGIL_INLINED {
            if constexpr (View::is_earlier == Earlier && has<typename View::events, Event>) {
                store.take(event, core, if_keyed<View>(changed));
            }
        });
    }

    template <class Event>
    void load(const Event& event, engine_core& core, const auto& changed) {
        for_each_store<true>([&]<class View>(View*, auto& store) {
            if constexpr (!View::window_type::timed && has<typename View::events, Event>) {
                store.take(event, core, if_keyed<View>(changed));
            }
        });
    }

    // `emptied` hears of each view and key whose last event leaves. Both hear where that comes among other shards'
    // work.
    VIGIL_INLINE void expire(timestamp now, const auto& changed, const auto& emptied) {
        std::uint32_t index = 0;
        for_each_store([&]<class View>(View*, auto& store) VIGIL_INLINED {
            if constexpr (View::window_type::timed) {
                store.expire(now, [&]([[maybe_unused]] const auto& key, [[maybe_unused]] const auto& mark,
                                      [[maybe_unused]] bool is_last) VIGIL_INLINED {
                    if constexpr (keyed<View>) {
                        changed(key, mark.in_view(index));
                        if (is_last) emptied(store.view(), key, mark.in_view(index));
                    }
                });
                ++index;
            }
        });
    }

    // Visits each key of the rule that has a batch closing, once.
    VIGIL_INLINE void for_each_closing(const auto& visit) {
        std::uint32_t index = 0;
        for_each_batch([&](auto& store) VIGIL_INLINED {
            store.for_each_closing([&](coded<typename RuleKeying::key> key, const auto& mark) VIGIL_INLINED {
                if (index == 0 || !closes_in_first(index, key.key)) visit(key, mark.in_view(index));
            });
            ++index;
        });
    }

    VIGIL_INLINE void discard_closed() {
        for_each_store([](auto*, auto& store) { store.discard_closed(); });
    }

    std::size_t bytes() {
        std::size_t total = 0;
        for_each_store([&](auto*, const auto& store) { total += store.bytes(); });
        return total;
    }

    bool misses_cache() {
        bool misses = false;
        for_each_store([&](auto*, const auto& store) { misses = misses || store.misses_cache(); });
        return misses;
    }

    template <class Event>
    VIGIL_INLINE void foresee(const Event& event) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] const auto& store) VIGIL_INLINED {
            if constexpr (has<typename View::events, Event>) store.foresee(event);
        });
    }

    void tidy() {
        for_each_store([](auto*, auto& store) { store.tidy(); });
    }

    timestamp next_due() {
        timestamp due = never;
        for_each_store([&](auto*, const auto& store) { due = sooner(due, store.next_due()); });
        return due;
    }

    void reserve(std::size_t events, std::size_t keys) {
        for_each_store([&](auto*, auto& store) { store.reserve(events, keys); });
    }

    // Calls `visit` with each key of the rule that has a row, once per view, and returns the number of rows in tables.
    std::size_t visit_keys(const auto& visit) {
        std::size_t table_rows = 0;
        for_each_store([&]<class View>(View*, const auto& store) {
            store.for_each_key([&]([[maybe_unused]] const auto& key) {
                if constexpr (keyed<View>) {
                    visit(key);
                } else {
                    ++table_rows;
                }
            });
        });
        return table_rows;
    }

    template <class View>
    VIGIL_INLINE bool closes_for(const View& view, const typename RuleKeying::key& key) const {
        return family_of<View>().get(view).closes_for(key);
    }

    template <class Column, class View, class Reading>
    VIGIL_INLINE auto read(const View& view, const Reading& reading, const auto&... arguments) const {
        static_assert(
            has<views, View>,
            "the rule does not keep this view: read it in the pattern, or name it with keep(...) on the rule.");
        if constexpr (has<views, View>) {
            const auto& store = family_of<View>().template get<!std::is_void_v<typename Reading::own>>(view);
            const auto read_row = [&](const auto* key) VIGIL_INLINED {
                return store.template read<Column>(key, reading.host.sight, arguments...);
            };
            if constexpr (keyed<View>) {
                return read_row(&reading.host.key());
            } else if constexpr (size_of<typename View::key_fields> == 0) {
                const std::tuple<> only;
                return read_row(&only);
            } else if constexpr (View::template found_by<typename Reading::own>) {
                const auto& key = store.keys().of(reading.tested.event);
                return read_row(&key);
            } else {
                const auto key = key_from_bound(store.keys(), reading);
                return read_row(key ? &*key : nullptr);
            }
        } else {
            return typename Column::aggregate{}.value(arguments...);
        }
    }

private:
    template <class View>
    static std::size_t first_like(const View& view, const std::vector<View>& all) {
        std::size_t place = 0;
        while (place + 1 < all.size() && !all[place].same_as(view)) ++place;
        return place;
    }

    VIGIL_INLINE void for_each_batch(const auto& visit) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] auto& store) VIGIL_INLINED {
            if constexpr (batched<typename View::window_type> && keyed<View>) visit(store);
        });
    }

    bool closes_in_first(std::int64_t batches, const typename RuleKeying::key& key) {
        bool found = false;
        for_each_batch([&](const auto& store) { found = found || (batches-- > 0 && store.closes_for(key)); });
        return found;
    }

    template <class Keys, class Reading>
    static auto key_from_bound(const Keys& keys, const Reading& reading) {
        constexpr bool can_look_up = []<class... Bindings>(types<Bindings...>*) {
            return (Keys::template covers<typename Bindings::name::event> || ...);
        }(static_cast<typename Reading::layers::all*>(nullptr));
        static_assert(
            can_look_up,
            "no event here has the fields that this view is keyed by: add the step's type to the field in by(...).");

        std::optional<typename Keys::key> key;
        arrival_number newest = 0;
        for_each_type<typename Reading::layers::all>([&]<class Binding> {
            using event = typename Binding::name::event;
            if constexpr (Keys::template covers<event>) {
                if (const event* latest = reading.bound.template latest<event>(newest)) key.emplace(keys.of(*latest));
            }
        });
        return key;
    }

    template <class View>
    VIGIL_INLINE static auto if_keyed(const auto& changed) {
        return [&](const auto& key) VIGIL_INLINED {
            if constexpr (keyed<View>) changed(key);
        };
    }

    template <class View>
    family<View>& family_of() {
        return families_;
    }
    template <class View>
    const family<View>& family_of() const {
        return families_;
    }

    template <bool OnlyFedHere = false>
    VIGIL_INLINE void for_each_store(const auto& visit) {
        for_each_type<views>([&]<class View>() VIGIL_INLINED {
            family_of<View>().for_each([&](auto& held) VIGIL_INLINED {
                if (!OnlyFedHere || held.is_fed_here()) visit(static_cast<View*>(nullptr), held.store());
            });
        });
    }

    applied<views, families> families_;
};

}  // namespace vigil::detail
