// The rows of one view in one rule.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <vector>
#include <vigil/core/engine_core.hpp>
#include <vigil/core/lazy_table.hpp>
#include <vigil/view/late_column.hpp>
#include <vigil/view/view.hpp>

namespace vigil::detail {

// Which events a read sees: those in the window, also those of a batch that is closing, or none.
enum class view_sight : std::uint8_t { open, closed, nothing };

// A store that `Forgets` can empty a row whose events are still queued to leave it.
// One that is `Ranked` says where each expiry comes among those of other shards.
template <class View, class Keying, class Columns, bool Forgets, bool Ranked>
class view_store;

template <class View, class Keying, class... Columns, bool Forgets, bool Ranked>
class view_store<View, Keying, types<Columns...>, Forgets, Ranked> {
    using window = typename View::window_type;
    using key = typename Keying::key;
    using row_tally = tally<window::slides, Columns...>;
    using receipt = typename row_tally::receipt;

    static constexpr bool by_time = window::timed && window::slides;
    static constexpr bool by_length = std::is_same_v<window, length_window>;
    static constexpr bool by_batch = batched<window>;

    static constexpr bool has_ghosts = Forgets && window::timed;

    struct contents {
        std::uint32_t size = 0;
        [[no_unique_address]] only_if<has_ghosts, std::uint32_t> ghosts{};  // its departures from before it was emptied
        [[no_unique_address]] row_tally aggregates;
        late_columns<view_store> late;
        [[no_unique_address]] only_if<by_length, ring<receipt>> receipts;
    };
    using table = lazy_table<key, contents>;
    using row = typename table::row;

    // Everything stays equally long, so one queue serves all keys. A batch queues each row once.
    struct departure {
        timestamp due;
        [[no_unique_address]] only_if<!std::is_empty_v<key>, row*> from;
        [[no_unique_address]] rank_mark<Ranked> mark;
        only_if<by_time, receipt> values;
    };

public:
    view_store(View view, workspace& space) : view_(std::move(view)), rows_(space.pool), space_(space) {}

    const View& view() const { return view_; }
    std::size_t bytes() const { return rows_.bytes(); }
    timestamp next_due() const { return next_due_; }

    void for_each_key(const auto& visit) const {
        rows_.for_each([&](const row& each) {
            if (each.size != 0) visit(table::coded_key_of(each));
        });
    }

    bool misses_cache() const { return rows_.size() > cached_rows; }

    VIGIL_INLINE void foresee(const auto& event) const {
        with_cheap_code(keying_, event, [&](auto code) VIGIL_INLINED { rows_.template foresee<sight::near>(code); });
    }

    void tidy() {
        last_taken_ = nullptr;
        rows_.sweep(is_empty);
    }

    void reserve(std::size_t events, std::size_t keys) {
        rows_.reserve(keys);
        if constexpr (window::timed) departures_.reserve(space_.pool, by_time ? events : keys);
    }

    template <class Event>
    VIGIL_INLINE void take(const Event& event, engine_core& core, const auto& changed) {
        core.guard(space_.name, [&]() VIGIL_INLINED {
            if (!view_.takes(event, core.now)) return;
            const timestamp due = departure_for(core.now);
            auto sample = row_tally::sample_from(event);
            const key& owner = keying_.of(event);
            row& target = row_for({owner});
            if constexpr (by_batch) {
                if (is_empty(target)) queue(target, due, core);
            }
            make_room(target);
            ++target.size;
            target.aggregates.push(sample, space_.pool);
            if constexpr (by_time) {
                queue(target, due, core, row_tally::receipt_for(std::move(sample)));
            } else if constexpr (by_length) {
                target.receipts.push(space_.pool, row_tally::receipt_for(std::move(sample)));
            }
            changed(table::coded_key_of(target));
            target.late.for_each([&](late_column& column) VIGIL_INLINED { push_late(column, detached(event), core); });
        });
    }

    // Calls leaving(key, mark, whether its row is left empty).
    // A batch that closes reads as empty from now on, but keeps its rows for end_of until discard_closed().
    VIGIL_INLINE void expire(timestamp now, const auto& leaving) {
        if (now < next_due_) return;
        if constexpr (by_time) {
            for (; !departures_.empty() && departures_.front().due <= now; departures_.pop()) {
                look_ahead_of(departures_.head());
                row& source = source_of(departures_.front());
                if constexpr (has_ghosts) {
                    if (source.ghosts != 0) {
                        --source.ghosts;
                        continue;
                    }
                }
                if constexpr (!std::is_empty_v<key>) last_taken_ = &source;
                leaving(table::coded_key_of(source), departures_.front().mark, source.size == 1);
                pop(source, departures_.front().values);
            }
            next_due_ = departures_.empty() ? never : departures_.front().due;
        } else if constexpr (by_batch) {
            closed_ = true;
            next_due_ = never;
            for_each_closing([&](coded<key> owner, const auto& mark) VIGIL_INLINED { leaving(owner, mark, true); });
        }
    }

    VIGIL_INLINE void for_each_closing(const auto& visit) {
        if (!closed_) return;
        for (auto at = departures_.head(); at != departures_.tail(); ++at) {
            look_ahead_of(at);
            last_taken_ = &source_of(departures_[at]);
            if (last_taken_->size != 0) visit(table::coded_key_of(*last_taken_), departures_[at].mark);
        }
    }

    void discard_closed() {
        if (!by_batch || !std::exchange(closed_, false)) return;
        for (; !departures_.empty(); departures_.pop()) {
            clear(source_of(departures_.front()));
            source_of(departures_.front()).ghosts = {};
        }
    }

    void forget(coded<key> owner) { forget(rows_.find(owner)); }

    void forget_all() {
        rows_.for_each([](row& each) { forget(each); });
    }

    VIGIL_INLINE bool closes_for(const key& owner) const { return closed_ && find({owner}).size != 0; }

    // Null stands for a row that cannot be looked up.
    template <class Column>
    VIGIL_INLINE auto read(const key* owner, view_sight sight, const auto&... arguments) const {
        const bool hidden =
            owner == nullptr || sight == view_sight::nothing || (by_batch && closed_ && sight == view_sight::open);
        const row& found = hidden ? rows_.vacant() : find({*owner});
        if constexpr (std::is_same_v<typename Column::aggregate, counter>) {
            return std::int64_t{found.size};
        } else if constexpr (has<types<Columns...>, Column>) {
            return found.aggregates.template value<Column>(arguments...);
        } else {
            return found.late.template value<late_tally<Column, typename View::events, window::slides>>(arguments...);
        }
    }

    const Keying& keys() const { return keying_; }

    static constexpr int saved_lists = 4;

    // A table is the same on every shard.
    void persist(auto& archive, bool is_table, timestamp now) {
        if (archive.restoring()) empty_all();
        archive.draw_on(space_.pool);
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

    // The length of a window by time, or zero if it has none that is fixed.
    std::chrono::nanoseconds fixed_length() const {
        if constexpr (std::is_same_v<window, time_window<fixed_span>>) return view_.window.span.length;
        return {};
    }

    // Fits the events that came under another window to this one.
    void adapt([[maybe_unused]] std::chrono::nanoseconds old_length, [[maybe_unused]] timestamp now) {
        if constexpr (by_length) {
            rows_.for_each([&](row& each) {
                while (each.size > view_.window.length) make_room(each);
            });
        } else if constexpr (by_time) {
            if (departures_.empty()) return;
            timestamp latest = never;  // none may outstay a new one
            quietly([&] { latest = departure_for(now); });
            const auto change = old_length.count() != 0 && fixed_length().count() != 0 ? fixed_length() - old_length
                                                                                       : std::chrono::nanoseconds{};
            for (auto at = departures_.head(); at != departures_.tail(); ++at) {
                timestamp& due = departures_[at].due;
                if (due <= now) continue;  // it has left, though nothing has needed to let it go
                due = sooner(change.count() < 0 ? std::max(later_by(due, change), now) : later_by(due, change), latest);
            }
        }
        next_due_ = departures_.empty() ? never : departures_.front().due;
    }

private:
    void empty_all() {
        departures_.clear();
        rows_.for_each([](row& each) {
            clear(each);
            if constexpr (by_length) each.receipts.clear();
            each.ghosts = {};
        });
        next_due_ = never;
    }

    void persist_rows(auto& archive, bool is_table) {
        const std::vector<std::size_t> late_places = persist_late_names(archive, late_columns<view_store>::names());
        const auto each_row = [&](const auto& put) {
            rows_.for_each([&](row& each) {
                if (!is_empty(each)) put({}, table::key_of(each), each);
            });
        };
        const auto describe = [&](row& each) {
            archive.require(!archive.restoring() || is_empty(each), "each key once");
            archive(each.size, each.ghosts, each.aggregates, each.receipts);
            each.late.persist(archive, late_places, each.size);
            if constexpr (by_length) archive.require(each.receipts.size() == each.size, "a value for each event");
        };
        archive.template rows<key>(
            each_row, [&](coded<key> owner) -> row& { return row_for(owner); }, describe, is_table);
    }

    void persist_departures(auto& archive, bool is_table) {
        const auto each_row = [&](const auto& put) {
            for (auto at = departures_.head(); at != departures_.tail(); ++at) {
                departure& each = departures_[at];
                put(Ranked ? each.mark.rank() : seniority_at(each.due), table::key_of(source_of(each)), each);
            }
        };
        const auto add = [&](coded<key> owner) -> departure& {
            row& source = rows_.find(owner);
            archive.require(window::timed && !rows_.is_vacant(source) && !is_empty(source), "a key that the view has");
            departures_.push(space_.pool);
            departure& added = departures_[departures_.tail() - 1];
            if constexpr (!std::is_empty_v<key>) added.from = &source;
            return added;
        };
        archive.template rows<key>(
            each_row, add, [&](departure& each) { archive(each.mark, each.due, each.values); }, is_table);
    }

    static bool is_empty(const row& each) { return each.size == 0 && each.ghosts == decltype(each.ghosts){}; }

    static void forget(row& target) {
        if (target.size == 0) return;
        if constexpr (has_ghosts) target.ghosts = by_time ? target.ghosts + target.size : 1;
        if constexpr (by_length) target.receipts.clear();
        clear(target);
    }

    // The rows of cold keys have left the cache by the time that their events leave.
    VIGIL_INLINE void look_ahead_of(typename ring<departure>::position at) const {
        constexpr std::uint32_t lead = 8;
        if (!std::is_empty_v<key> && departures_.tail() - at > lead)
            __builtin_prefetch(&source_of(departures_[at + lead]).size);
    }

    VIGIL_INLINE row& source_of([[maybe_unused]] const departure& leaving) const {
        if constexpr (std::is_empty_v<key>) {
            return rows_.find({key{}});
        } else {
            return *leaving.from;
        }
    }

    // A condition mostly reads the row that an event has just entered or left, or is about to enter.
    VIGIL_INLINE row& find(coded<key> owner) const {
        if constexpr (std::is_empty_v<key>) return rows_.find(owner);
        if (last_taken_ != nullptr && last_taken_->code == owner.code &&
            (exact_code<key> || same_value(table::key_of(*last_taken_), owner.key)))
            return *last_taken_;
        row& found = rows_.find(owner);
        if constexpr (View::is_earlier) last_taken_ = rows_.is_vacant(found) ? nullptr : &found;
        return found;
    }

    VIGIL_INLINE row& row_for(coded<key> owner) {
        row* found = View::is_earlier ? &find(owner) : &rows_.find(owner);
        if (rows_.is_vacant(*found)) [[unlikely]]
            found = &add_row(detached(owner.key));
        if constexpr (!std::is_empty_v<key>) last_taken_ = found;
        return *found;
    }

    template <class Event>
    [[gnu::noinline]] void push_late(late_column& column, const Event& event, engine_core& core) {
        core.guard(space_.name, [&] { column.push(&event, index_in<typename View::events, Event>, space_.pool); });
    }

    [[gnu::noinline]] row& add_row(const key& owner) {
        row& added = rows_.insert({owner}, is_empty);
        added.late.create(space_.pool);
        return added;
    }

    // A calendar may throw, so it is asked before anything changes.
    VIGIL_INLINE timestamp departure_for([[maybe_unused]] timestamp now) const {
        if constexpr (window::timed) {
            return by_batch && next_due_ != never ? next_due_ : view_.window.span.next_after(now);
        } else {
            return never;
        }
    }

    VIGIL_INLINE void queue([[maybe_unused]] row& source, timestamp due, engine_core& core, auto&&... values) {
        rank_mark<Ranked> mark;
        mark.stamp(core.shard);
        decltype(departure::from) from{};
        if constexpr (!std::is_empty_v<key>) from = &source;
        departures_.push(space_.pool, departure{due, from, mark, {std::forward<decltype(values)>(values)...}});
        next_due_ = sooner(next_due_, due);
    }

    VIGIL_INLINE void make_room(row& target) {
        if constexpr (by_length) {
            if (target.size < view_.window.length) return;
            pop(target, target.receipts.front());
            target.receipts.pop();
        } else if constexpr (std::is_same_v<window, latest_window>) {
            clear(target);
        }
    }

    VIGIL_INLINE static void pop(row& source, const receipt& oldest) {
        --source.size;
        source.aggregates.pop(oldest);
        source.late.for_each([](late_column& column) { column.pop(); });
    }

    VIGIL_INLINE static void clear(row& target) {
        target.size = 0;
        remake(target.aggregates);
        target.late.for_each([](late_column& column) { column.clear(); });
    }

    View view_;
    timestamp next_due_ = never;
    table rows_;
    ring<departure> departures_;
    mutable row* last_taken_ = nullptr;
    workspace& space_;
    bool closed_ = false;
    Keying keying_;
};

}  // namespace vigil::detail
