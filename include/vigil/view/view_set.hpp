// All the views of one rule, as its events, instants and reads meet them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vigil/view/view_stores.hpp>

namespace vigil::detail {

template <class Layout>
class view_set : public view_stores<Layout> {
    using views = typename Layout::views;
    using key = typename Layout::key;
    using view_stores<Layout>::for_each_index_of_keys;
    using view_stores<Layout>::for_each_store;

    template <class View>
    static constexpr bool keyed = Layout::template keyed<View>;

    template <class View, bool OwnsKey = true>
    static constexpr bool is_apart = Layout::template is_apart<View, OwnsKey>;

public:
    using view_stores<Layout>::view_stores;

    // The row that an event has changed under the rule's key, if any. g++ would pass a std::optional through memory.
    struct changed_row {
        key_number<key> number{};
        bool exists = false;
    };

    // Tables belong to no instance, so they stay.
    template <bool OwnsKey = true>
    void forget(coded<key> owner) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] auto& store) {
            if constexpr (!is_apart<View, OwnsKey>) store.forget(store.keys().find(owner.key));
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

    // An earlier() view takes an event once the attempts have seen it.
    template <bool Earlier, class Event>
    VIGIL_INLINE changed_row take(const Event& event, engine_core& core) {
        changed_row changed;
        this->template for_each_store<true>([&]<class View>(View*, [[maybe_unused]] auto& store) VIGIL_INLINED {
            if constexpr (View::is_earlier == Earlier && has<typename View::events, Event>)
                store.take(event, core, note_in<View>(changed));
        });
        return changed;
    }

    template <class Event>
    changed_row load(const Event& event, engine_core& core) {
        changed_row changed;
        this->template for_each_store<true>([&]<class View>(View*, [[maybe_unused]] auto& store) {
            if constexpr (!View::window_type::timed && has<typename View::events, Event>)
                store.take(event, core, note_in<View>(changed));
        });
        return changed;
    }

    // `changed` hears the number of each key of the rule that an event leaves, and `emptied` each view and key whose
    // last event does. Both hear where that comes among other shards' work.
    VIGIL_INLINE void expire(timestamp now, const auto& changed, const auto& emptied) {
        std::uint32_t index = 0;
        for_each_store([&]<class View>(View*, auto& store) VIGIL_INLINED {
            if constexpr (View::window_type::timed) {
                store.expire(now, [&]([[maybe_unused]] auto owner, [[maybe_unused]] const auto& mark,
                                      [[maybe_unused]] bool is_last) VIGIL_INLINED {
                    if constexpr (keyed<View>) {
                        if constexpr (Layout::template shares_keys<View>) changed(owner, mark.in_view(index));
                        if (is_last) emptied(store.view(), store.keys().key_of(owner), mark.in_view(index));
                    }
                });
                ++index;
            }
        });
    }

    // For views that nothing waits on.
    VIGIL_INLINE void let_go(timestamp now) {
        expire(now, ignore, ignore);
        discard_closed();
    }

    // Visits each key of the rule that has a batch closing, once.
    VIGIL_INLINE void for_each_closing(const auto& visit) {
        std::uint32_t index = 0;
        for_each_batch([&](auto& store) VIGIL_INLINED {
            store.for_each_closing([&](auto owner, const auto& mark) VIGIL_INLINED {
                if (index == 0 || !closes_in_first(index, owner))
                    visit(coded<key>{store.keys().recall(owner)}, mark.in_view(index));
            });
            ++index;
        });
    }

    VIGIL_INLINE void discard_closed() {
        for_each_store([](auto*, auto& store) VIGIL_INLINED { store.discard_closed(); });
    }

    VIGIL_INLINE timestamp next_due() {
        timestamp due = never;
        for_each_store([&]<class View>(View*, [[maybe_unused]] const auto& store) VIGIL_INLINED {
            if constexpr (View::window_type::timed) due = sooner(due, store.next_due());
        });
        return due;
    }

    template <class View>
    VIGIL_INLINE bool closes_for(const View& view, const key& owner) const {
        const auto& store = this->template family_of<View>().get(view);
        return store.closes_for(store.keys().find_again(owner));
    }

    // A host that has the `row` of its key in hand spares the look-up.
    template <class Column, class View, class Reading>
    VIGIL_INLINE auto read(const View& view, const Reading& reading, const auto&... arguments) const {
        static_assert(
            has<views, View>,
            "the rule does not keep this view: read it in the pattern, or name it with keep(...) on the rule.");
        if constexpr (has<views, View>) {
            constexpr bool has_row = requires { reading.host.row; };
            constexpr bool is_in_pattern = has_row || !std::is_void_v<typename Reading::own>;
            const auto& store = this->template family_of<View>().template get<is_in_pattern>(view);
            const auto read_row = [&](auto owner) VIGIL_INLINED {
                return store.template read<Column>(owner, reading.host.sight, arguments...);
            };
            if constexpr (has_row) {
                return read_row(reading.host.row);
            } else if constexpr (keyed<View>) {
                const key& owner = reading.host.key();
                constexpr bool is_fresh = has_just_taken<View, typename Reading::own>();
                return read_row(is_fresh ? store.keys().find_again(owner) : store.keys().find(owner));
            } else if constexpr (size_of<typename View::key_fields> == 0) {
                return read_row(store.keys().find({}));
            } else if constexpr (View::template found_by<typename Reading::own>) {
                return read_row(store.keys().find(store.keying().of(reading.tested.event)));
            } else {
                const auto found = key_from_bound(store.keying(), reading);
                return read_row(found ? store.keys().find(*found) : 0);
            }
        } else {
            return typename Column::aggregate{}.value(arguments...);
        }
    }

    template <sight Sight, class Event>
    VIGIL_INLINE void foresee(const Event& event) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] const auto& store) VIGIL_INLINED {
            if constexpr (has<typename View::events, Event>) store.template foresee<Sight>(event);
        });
    }

    bool misses_cache() {
        bool misses = false;
        for_each_index_of_keys([&](const auto& keys) { misses = misses || keys.misses_cache(); });
        return misses;
    }

    std::size_t bytes() {
        std::size_t total = 0;
        for_each_index_of_keys([&](const auto& keys) { total += keys.bytes(); });
        for_each_store([&](auto*, const auto& store) { total += store.bytes(); });
        return total;
    }

    void tidy() {
        for_each_index_of_keys([](auto& keys) { keys.sweep(); });
    }

    void reserve(std::size_t events, std::size_t most_keys) {
        for_each_index_of_keys([&](auto& keys) { keys.reserve(most_keys); });
        for_each_store([&](auto*, auto& store) { store.reserve(events, most_keys); });
    }

    // Calls `visit` with each key of the rule that has a row, once per view, and returns the number of rows in tables.
    std::size_t visit_keys(const auto& visit) {
        std::size_t table_rows = 0;
        for_each_store([&]<class View>(View*, const auto& store) {
            store.for_each_key([&]([[maybe_unused]] const auto& owner) {
                if constexpr (keyed<View>) {
                    visit(owner);
                } else {
                    ++table_rows;
                }
            });
        });
        return table_rows;
    }

private:
    // Whether a read by this step, or by no step, most likely follows the view's own look-up of the key.
    template <class View, class Own>
    static constexpr bool has_just_taken() {
        if constexpr (std::is_void_v<Own>) {
            return true;
        } else {
            return !View::is_earlier && has<typename View::events, typename Own::event>;
        }
    }

    VIGIL_INLINE void for_each_batch(const auto& visit) {
        for_each_store([&]<class View>(View*, [[maybe_unused]] auto& store) VIGIL_INLINED {
            if constexpr (batched<typename View::window_type> && keyed<View>) visit(store);
        });
    }

    bool closes_in_first(std::int64_t batches, auto owner) {
        bool found = false;
        for_each_batch([&](const auto& store) { found = found || (batches-- > 0 && store.closes_for(owner)); });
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

        std::optional<typename Keys::key> found;
        arrival_number newest = 0;
        for_each_type<typename Reading::layers::all>([&]<class Binding> {
            using event = typename Binding::name::event;
            if constexpr (Keys::template covers<event>) {
                if (const event* latest = reading.bound.template latest<event>(newest)) found.emplace(keys.of(*latest));
            }
        });
        return found;
    }

    template <class View>
    VIGIL_INLINE static auto note_in(changed_row& changed) {
        return [&]([[maybe_unused]] auto owner) VIGIL_INLINED {
            if constexpr (Layout::template shares_keys<View>) changed = {owner, true};
        };
    }
};

}  // namespace vigil::detail
