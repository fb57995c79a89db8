// The key of an event among those of its own type, for the types that some fields can be read from.
#pragma once

#include <vigil/core/key_table.hpp>
#include <vigil/core/keying.hpp>
#include <vigil/live/envelope.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace vigil::live::detail {

// Gives each type a table of its own, so that an order and its ack do not share a key.
template <class Value, class Fields, class... Events>
class event_keys;

template <class Value, class... Fields, class... Events>
class event_keys<Value, vigil::detail::types<Fields...>, Events...> {
    template <class Event>
    static constexpr bool covers = (Fields::template covers<Event> && ...);

    using covered = vigil::detail::joined<vigil::detail::types_if<covers<Events>, Events>...>;
    static_assert(vigil::detail::size_of<covered> != 0,
                  "none of this sequencer's event types has all of these fields: add its member to field<...>.");

    using keying = vigil::detail::keying<vigil::detail::types<Fields...>, covered>;
    using table = vigil::detail::key_table<typename keying::key, Value>;

public:
    using key = typename keying::key;

    struct entry {
        table* home;
        typename table::row* row;

        Value& value() const { return *row; }
        const key& its_key() const { return table::key_of(*row); }
        void erase() const { home->erase(*row); }
    };

    // Calls `visit(entry, is_new)`, unless the event has no key.
    void find_or_insert(const payload<Events...>& any, const auto& visit) {
        with_event(any, [&]<class Event>(const Event& event) {
            if constexpr (covers<Event>) {
                find_or_insert(tables_[vigil::detail::index_in<covered, Event>], keying_.of(event), visit);
            }
        });
    }

    // The same for a key alone. Here types go by their index in the payload.
    void find_or_insert(std::size_t type, const key& given, const auto& visit) {
        const auto found = std::ranges::find(types, type);
        if (found != types.end())
            find_or_insert(tables_[static_cast<std::size_t>(found - types.begin())], given, visit);
    }
    std::size_t type_of(const entry& present) const {
        return types[static_cast<std::size_t>(present.home - tables_.data())];
    }

private:
    static constexpr auto types = []<class... Covered>(vigil::detail::types<Covered...>*) {
        return std::array{1 + vigil::detail::index_in<vigil::detail::types<Events...>, Covered>...};
    }(static_cast<covered*>(nullptr));

    VIGIL_INLINE static void find_or_insert(table& home, const key& given, const auto& visit) {
        const std::size_t before = home.size();
        auto& its_row = home.find_or_insert({given});
        visit(entry{&home, &its_row}, home.size() != before);
    }

    keying keying_;
    std::array<table, vigil::detail::size_of<covered>> tables_;
};

}  // namespace vigil::live::detail
