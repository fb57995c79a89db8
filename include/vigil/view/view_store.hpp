// The rows of one view in one rule.
#pragma once

#include <chrono>
#include <cstdint>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/key_column.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/view/departures.hpp>
#include <vigil/view/late_column.hpp>
#include <vigil/view/view.hpp>
#include <vigil/view/view_row.hpp>

namespace vigil::detail {

// Which events a read sees: those in the window, also those of a batch that is closing, or none.
enum class view_sight : std::uint8_t { open, closed, nothing };

// A store that `Forgets` can empty a row whose events are still queued to leave it. One that `Wakes` the
// engine has an instant at each departure.
template <class View, class Keying, class Columns, bool Forgets, bool Wakes, bool Ranked>
class view_store;

template <class View, class Keying, class... Columns, bool Forgets, bool Wakes, bool Ranked>
class view_store<View, Keying, types<Columns...>, Forgets, Wakes, Ranked> {
    using window = typename View::window_type;
    using row_tally = tally<window::slides, Columns...>;
    using row = view_row<window, row_tally, Forgets && window::timed>;

    static constexpr bool by_time = window::timed && window::slides;
    static constexpr bool by_batch = batched<window>;

public:
    using key = typename Keying::key;
    using number = key_number<key>;

    view_store(View view, workspace& space, key_index<key>& keys)
        : view_(std::move(view)), rows_(keys), space_(space), pool_(space.pool), departures_(space.pool) {}

    const View& view() const { return view_; }
    const Keying& keying() const { return keying_; }
    VIGIL_INLINE key_index<key>& keys() const { return rows_.keys(); }
    std::size_t bytes() const { return rows_.bytes() + late_.bytes(); }
    VIGIL_INLINE timestamp next_due() const { return departures_.next_due(); }

    void for_each_key(const auto& visit) const {
        keys().for_each([&](number each) {
            if (rows_[each].size != 0) visit(coded<key>{keys().key_of(each)});
        });
    }

    template <sight Sight>
    VIGIL_INLINE void foresee(const auto& event) const {
        with_cheap_code(keying_, event, [&](auto code) VIGIL_INLINED { rows_.template foresee<Sight>(code); });
    }

    // The index is reserved by its owner.
    void reserve([[maybe_unused]] std::size_t events, [[maybe_unused]] std::size_t most_keys) {
        create_late_columns();
        if constexpr (window::timed) departures_.reserve(by_time ? events : most_keys);
    }

    // Calls changed(number) if the view takes the event.
    template <class Event>
    VIGIL_INLINE void take(const Event& event, engine_core& core, const auto& changed) {
        core.guard(space_.name, [&]() VIGIL_INLINED {
            if (!view_.takes(event, core.now)) return;
            [[maybe_unused]] const timestamp due = by_time ? departure_for(core.now) : never;
            auto sample = row_tally::sample_from(event);
            const number owner = keys().find_or_add(keying_.of(event));
            row& target = rows_[owner];
            if constexpr (by_batch) {
                if (target.is_idle()) [[unlikely]]
                    join_batch(owner, core);
            } else if constexpr (row::by_length) {
                if (target.size >= view_.window.length) pop(owner, target);
            } else if constexpr (!by_time) {
                clear(owner, target);
            }
            ++target.size;
            target.aggregates.push(sample, pool_);
            if constexpr (by_time) {
                queue_departure(core, owner, due, row_tally::receipt_for(std::move(sample)));
            } else if constexpr (row::keeps_receipts) {
                target.receipts.push(pool_, row_tally::receipt_for(std::move(sample)));
            }
            changed(owner);
            if (late_.are_wanted()) [[unlikely]]
                push_late(owner, detached(event), core);
        });
    }

    // Calls leaving(number, mark, whether its row is left empty).
    // A batch that closes reads as empty from now on, but keeps its rows for end_of until discard_closed().
    VIGIL_INLINE void expire([[maybe_unused]] timestamp now, [[maybe_unused]] const auto& leaving) {
        if (now < next_due()) return;
        if constexpr (by_time) {
            departures_.take_due(now, [&](const departure& each) VIGIL_INLINED {
                row& source = rows_[each.from];
                if (source.lay_ghost()) return;
                leaving(each.from, each.mark, source.size == 1);
                pop(each.from, source, each.values);
            });
        } else if constexpr (by_batch) {
            closed_ = true;
            departures_.stop_clock();
            for_each_closing([&](number owner, const auto& mark) VIGIL_INLINED { leaving(owner, mark, true); });
        }
    }

    VIGIL_INLINE void for_each_closing(const auto& visit) {
        if (!closed_) return;
        departures_.for_each([&](const departure& each) VIGIL_INLINED {
            if (rows_[each.from].size != 0) visit(each.from, each.mark);
        });
    }

    VIGIL_INLINE void discard_closed() {
        if constexpr (by_batch) {
            if (closed_) [[unlikely]]
                empty_batch();
        }
    }

    VIGIL_INLINE bool closes_for(number owner) const { return closed_ && rows_[owner].size != 0; }

    void forget(number owner) {
        row& target = rows_[owner];
        if (target.size == 0) return;
        if constexpr (Forgets && window::timed) target.ghosts = by_time ? target.ghosts + target.size : 1;
        clear(owner, target);
    }

    void forget_all() {
        keys().for_each([&](number each) { forget(each); });
    }

    template <class Column>
    VIGIL_INLINE auto read(number owner, view_sight sight, const auto&... arguments) const {
        const bool hidden = sight == view_sight::nothing || (by_batch && closed_ && sight == view_sight::open);
        [[maybe_unused]] const row& found = hidden ? rows_.vacant() : rows_[owner];
        if constexpr (std::is_same_v<typename Column::aggregate, counter>) {
            return std::int64_t{found.size};
        } else if constexpr (has<types<Columns...>, Column>) {
            return found.aggregates.template value<Column>(arguments...);
        } else {
            using late = late_tally<key, Column, typename View::events, window::slides>;
            return late_.template value<late>(owner, hidden, arguments...);
        }
    }

    static constexpr int saved_lists = 4;

    // A table is the same on every shard.
    void persist(auto& archive, bool is_table, timestamp now) {
        if (archive.restoring()) {
            departures_.clear();
            keys().for_each([&](number each) { reset(each); });
        }
        archive.draw_on(pool_);
        std::chrono::nanoseconds saved_length = fixed_length();
        archive.common(saved_length);
        persist_rows(archive, is_table);
        persist_departures(archive, is_table);
        if (archive.restoring()) adapt(saved_length, now);
    }

    void adapt_to(const View& other, timestamp now) {
        const std::chrono::nanoseconds old_length = fixed_length();
        remake(view_, other);
        adapt(old_length, now);
    }

private:
    // A batch queues each row once.
    using queue = departure_queue<number, only_if<by_time, typename row_tally::receipt>, Ranked>;
    using departure = typename queue::departure;

    // The length of a window by time, or zero if it has none that is fixed.
    std::chrono::nanoseconds fixed_length() const {
        if constexpr (std::is_same_v<window, time_window<fixed_span>>) return view_.window.span.length;
        return {};
    }

    // Fits the events that came under another window to this one.
    void adapt([[maybe_unused]] std::chrono::nanoseconds old_length, [[maybe_unused]] timestamp now) {
        departures_.restart_clock();
        if constexpr (row::by_length) {
            keys().for_each([&](number each) {
                while (rows_[each].size > view_.window.length) pop(each, rows_[each]);
            });
        } else if constexpr (by_time) {
            if (departures_.empty()) return;
            timestamp latest = never;  // none may outstay a new one
            quietly([&] { latest = departure_for(now); });
            const bool are_fixed = old_length.count() != 0 && fixed_length().count() != 0;
            departures_.shift(are_fixed ? fixed_length() - old_length : std::chrono::nanoseconds{}, now, latest);
        }
    }

    void persist_rows(auto& archive, bool is_table) {
        create_late_columns();
        const auto late_saved = late_.persist_names(archive);
        const auto each_row = [&](const auto& put) {
            keys().for_each([&](number each) {
                if (!rows_[each].is_idle()) put({}, keys().key_of(each), each);
            });
        };
        const auto describe = [&](number each) {
            archive.require(!archive.restoring() || rows_[each].is_idle(), "each key once");
            rows_[each].persist(archive);
            late_.persist(archive, each, late_saved, rows_[each].size);
        };
        archive.template rows<key>(
            each_row, [&](coded<key> owner) { return keys().find_or_add(owner.key); }, describe, is_table);
    }

    void persist_departures(auto& archive, bool is_table) {
        const auto each_row = [&](const auto& put) {
            departures_.for_each([&](departure& each) { put(each.rank(), keys().key_of(each.from), each); });
        };
        const auto add = [&](coded<key> owner) -> departure& {
            const number source = keys().find(owner.key);
            archive.require(window::timed && !rows_[source].is_idle(), "a key that the view has");
            return departures_.add(source);
        };
        archive.template rows<key>(each_row, add, [&](departure& each) { each.persist(archive); }, is_table);
    }

    void create_late_columns() {
        late_.create(keys(), [&](number each) { return rows_[each].size; });
    }

    // The row has counted the event already.
    template <class Event>
    [[gnu::noinline]] void push_late(number owner, const Event& event, engine_core& core) {
        late_.create(keys(), [&](number each) { return rows_[each].size - (&rows_[each] == &rows_[owner] ? 1 : 0); });
        late_.for_each([&](late_column<key>& column) {
            core.guard(space_.name, [&] { column.push(owner, &event, index_in<typename View::events, Event>, pool_); });
        });
    }

    // A calendar may throw, so it is asked before a row changes.
    VIGIL_INLINE timestamp departure_for([[maybe_unused]] timestamp now) const {
        if constexpr (window::timed) {
            return view_.window.span.next_after(now);
        } else {
            return never;
        }
    }

    VIGIL_INLINE void pop(number owner, row& source, const auto&... oldest) {
        source.pop(oldest...);
        late_.pop(owner);
    }

    VIGIL_INLINE void clear(number owner, row& target) {
        target.clear();
        late_.clear(owner);
    }

    void reset(number owner) {
        clear(owner, rows_[owner]);
        rows_[owner].ghosts = {};
    }

    VIGIL_INLINE void queue_departure(engine_core& core, number owner, timestamp due, auto&&... values) {
        if (Wakes && due < next_due()) [[unlikely]]
            core.wake_by(due);
        departures_.add(owner, due, std::forward<decltype(values)>(values)...).mark.stamp(core.shard);
    }

    [[gnu::noinline]] void join_batch(number owner, engine_core& core) {
        queue_departure(core, owner, next_due() != never ? next_due() : departure_for(core.now));
    }

    [[gnu::noinline]] void empty_batch() {
        departures_.for_each([&](const departure& each) { reset(each.from); });
        departures_.clear();
        closed_ = false;
    }

    View view_;
    key_column<key, row> rows_;
    late_columns<view_store, key> late_;
    workspace& space_;
    block_pool& pool_;
    bool closed_ = false;
    queue departures_;
    Keying keying_;
};

}  // namespace vigil::detail
