// The key of an event among those of its own type, for the types that some fields can be read from.
#pragma once

#include <vigil/core/key_table.hpp>
#include <vigil/core/keying.hpp>
#include <vigil/live/envelope.hpp>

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
    struct entry {
        table* home;
        typename table::row* row;

        Value& value() const { return *row; }
        void erase() const { home->erase(*row); }
    };

    // Calls `visit(entry, is_new)`, unless the event has no key.
    void find_or_insert(const payload<Events...>& any, const auto& visit) {
        with_event(any, [&]<class Event>(const Event& event) {
            if constexpr (covers<Event>) {
                table& home = tables_[vigil::detail::index_in<covered, Event>];
                const auto& its_key = keying_.of(event);
                const std::size_t before = home.size();
                auto& its_row = home.find_or_insert({its_key});
                visit(entry{&home, &its_row}, home.size() != before);
            }
        });
    }

private:
    keying keying_;
    std::array<table, vigil::detail::size_of<covered>> tables_;
};

}  // namespace vigil::live::detail
