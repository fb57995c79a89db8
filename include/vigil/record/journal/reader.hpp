// Reads a journal back, also one that was written with other versions of the event types.
#pragma once

#include <vigil/record/journal/convert.hpp>
#include <vigil/record/journal/entries.hpp>
#include <vigil/record/reader.hpp>
#include <vigil/record/timeline.hpp>

#include <boost/mp11/algorithm.hpp>

#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

namespace vigil::record {

template <class... Events>
using entry_of = std::variant<Events..., clock_advance>;

// After an event that does not fit its type it goes on with the next; after damage or a torn_tail, the input has ended.
template <std::default_initializable... Events>
    requires(sizeof...(Events) > 0)
class journal_reader : public detail::reader_range<journal_reader<Events...>, entry_of<Events...>> {
public:
    journal_reader(source input, const journal_options& options)
        : entries_{std::move(input), detail::schema_of<Events...>(), options} {}

    [[nodiscard]] const entry_of<Events...>* next() {
        while (entries_.next()) {
            stamp_.reset();
            try {
                if (read_unchanged() || read_with_care()) return &entry_;
            } catch (const detail::bad_entry& problem) {
                entries_.refuse(problem);
            }
        }
        return nullptr;
    }

    // The time of the latest event, if it was pushed with one.
    [[nodiscard]] std::optional<timestamp> stamp() const { return stamp_; }

    // The number of entries so far, which where() gives as the line.
    [[nodiscard]] std::uint64_t position() const { return entries_.position(); }
    [[nodiscard]] location where() const { return {entries_.file(), position()}; }

private:
    // These two move entries_.unread() only if they succeed.
    [[gnu::flatten]] bool read_unchanged() {
        detail::byte_reader in = entries_.unread();
        const std::size_t type = entries_.unchanged_type(in.number<detail::entry_code>());
        if (type == detail::journal_entries::none) [[unlikely]]
            return false;
        boost::mp11::mp_with_index<sizeof...(Events)>(type, [&](auto index) {
            // Every described member is about to be overwritten, so the last event of the type serves, with its memory.
            auto* last = std::get_if<index>(&entry_);
            detail::decode(in, last != nullptr ? *last : entry_.template emplace<index>());
        });
        entries_.unread() = in;
        return true;
    }

    [[gnu::noinline]] bool read_with_care() {
        detail::byte_reader in = entries_.unread();
        const auto code = in.number<detail::entry_code>();
        bool is_wanted = true;
        if (code == detail::clock_entry) {
            detail::decode(in, entry_.template emplace<clock_advance>().time);
        } else {
            if (code >= detail::stamped_entry) detail::decode(in, stamp_.emplace());
            const auto& [stored, wanted, unchanged] = entries_.type(code);
            is_wanted = wanted.has_value();
            if (!is_wanted) {
                entries_.skip(in, stored);
            } else if (unchanged) {
                make_event(*wanted, [&](auto& event) { detail::decode(in, event); });
            } else {
                make_event(*wanted, [&, &shape = stored](auto& event) { detail::convert(in, shape, event); });
            }
        }
        entries_.unread() = in;
        return is_wanted;
    }

    void make_event(std::size_t type, auto fill) {
        boost::mp11::mp_with_index<sizeof...(Events)>(type,
                                                      [&](auto index) { fill(entry_.template emplace<index>()); });
    }

    detail::journal_entries entries_;
    entry_of<Events...> entry_;
    std::optional<timestamp> stamp_;
};

// A range of std::variant<Events..., clock_advance>. The types are matched by name, so their order is free.
template <std::default_initializable... Events>
[[nodiscard]] journal_reader<Events...> read_journal(source input, const journal_options& options = {}) {
    return {std::move(input), options};
}

}  // namespace vigil::record
