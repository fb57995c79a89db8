// Rows by key, each with a deadline, that are visited in the order in which they joined.
#pragma once

#include <cstddef>
#include <vigil/core/key_table.hpp>
#include <vigil/engine/candidates.hpp>
#include <vigil/engine/timer_queue.hpp>

namespace vigil::detail {

template <class Key, class Row>
class roster {
    struct member : timer_hook, tagged<age, list_hook>, Row {
        arrival_number number = 0;

        age rank() const { return {number, 0}; }
    };
    using table = key_table<Key, member>;

public:
    using row = typename table::row;

    explicit roster(block_pool& pool) : pool_(pool) {}

    std::size_t size() const { return rows_.size(); }
    std::size_t bytes() const { return rows_.bytes(); }
    static coded<Key> key_of(const row& present) { return table::coded_key_of(present); }

    VIGIL_INLINE row* find(coded<Key> key) const {
        row& found = rows_.find(key);
        return rows_.is_vacant(found) ? nullptr : &found;
    }

    row& add(coded<Key> key) {
        row& added = rows_.insert(key);
        added.number = ++joined_;
        in_order_.push_back(place_of(added));
        return added;
    }

    VIGIL_INLINE row& find_or_add(coded<Key> key) {
        row* const found = find(key);
        return found != nullptr ? *found : add(key);
    }

    void move_to_back(row& present) {
        present.number = ++joined_;
        place_of(present).unlink();
        in_order_.push_back(place_of(present));
    }

    void erase(row& present) {
        timers_.cancel(present);
        place_of(present).unlink();
        rows_.erase(present);
    }

    void clear() {
        for_each([&](row& each) { erase(each); });
    }

    // `visit` may erase the row that it is given.
    void for_each(const auto& visit) const {
        in_order_.for_each([&](list_hook& hook) { visit(owner_of<row, age>(hook)); });
    }

    // Goes round, and starts from the oldest if given none. There must be a row.
    row& after(row* present) const {
        const bool wraps = present == nullptr || in_order_.is_end(*place_of(*present).next);
        return owner_of<row, age>(wraps ? in_order_.front() : *place_of(*present).next);
    }

    VIGIL_INLINE void set_deadline(row& present, timestamp due) {
        if (present.due == due) return;
        timers_.cancel(present);
        timers_.set(present, due, pool_);
    }

    VIGIL_INLINE timestamp next_due() const { return timers_.next_due(); }

    // `visit` must erase the row or set its deadline again.
    void for_each_due(timestamp now, const auto& visit) {
        candidates<row> found{crowd_};
        timers_.for_each_due(now, [&](timer_hook& timer) { found.add(static_cast<row&>(timer)); });
        found.for_each(visit);
    }

    // In the order of joining. `rank_of(row)` is its place among the rows of other shards.
    void persist(auto& archive, const auto& rank_of) {
        if (archive.restoring()) {
            clear();
            timers_.start_over();
        }
        const auto each_row = [&](const auto& put) {
            for_each([&](row& each) { put(rank_of(each), table::key_of(each), each); });
        };
        archive.template rows<Key>(
            each_row, [&](coded<Key> key) -> row& { return find_or_add(key); },
            [&](row& each) {
                timestamp due = each.due;
                archive(due, static_cast<Row&>(each));
                set_deadline(each, due);
            });
    }

    void reserve(std::size_t keys) {
        rows_.reserve(keys);
        timers_.reserve(pool_, keys);
        crowd_.reserve(keys);
    }

private:
    static list_hook& place_of(row& present) { return static_cast<tagged<age, list_hook>&>(present); }

    block_pool& pool_;
    table rows_;
    hook_list in_order_;
    timer_queue<2> timers_;
    crowd crowd_;
    arrival_number joined_ = 0;
};

}  // namespace vigil::detail
