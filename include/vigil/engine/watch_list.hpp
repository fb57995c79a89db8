// For a rule with holds or end_of: the keys whose views have just changed, and which conditions that turned true.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>
#include <vigil/core/key_table.hpp>
#include <vigil/core/revision.hpp>
#include <vigil/core/shard_gate.hpp>

namespace vigil::detail {

// Conditions are bits. Only a key whose bits differ from those of empty views is remembered.
template <class Key, bool Spread>
class watch_list {
    struct marks {
        std::uint64_t unusual = 0;
        std::uint64_t turned = 0;
        bool changed = false;
        [[no_unique_address]] rank_mark<Spread> first_change;
    };
    using table = key_table<Key, marks>;

public:
    void add_condition(const void* identity) { conditions_.push_back(identity); }

    VIGIL_INLINE void touch(coded<Key> key, const rank_mark<Spread>& change = {}) {
        auto& row = keys_.find_or_insert(key);
        if (std::exchange(row.changed, true)) return;
        row.first_change = change;
        changed_.push_back(&row);
    }

    // `test(key, empty)` gives the bits of the conditions that are true, on the key's views or on empty ones.
    VIGIL_INLINE void evaluate(const auto& test) {
        for (auto* row : changed_) {
            const Key& key = table::key_of(*row);
            if (!on_empty_views_) [[unlikely]]
                test_empty_views(key, test);
            const std::uint64_t now = test(key, false);
            row->turned = now & ~(row->unusual ^ *on_empty_views_);
            row->unusual = now ^ *on_empty_views_;
            any_turned_ |= row->turned;
        }
    }

    bool has_any_turned_true() const { return any_turned_ != 0; }

    bool has_turned_true(const void* identity, const Key& key) const {
        const auto bit = std::ranges::find(conditions_, identity) - conditions_.begin();
        return (keys_.find({key}).turned >> bit & 1U) != 0;
    }

    // In the order of their first change.
    void for_each_changed(const auto& visit) const {
        for (const auto* row : changed_) visit(table::coded_key_of(*row), row->first_change);
    }

    void forget_changes() {
        for (auto* row : changed_) {
            row->turned = 0;
            row->changed = false;
            if (row->unusual == 0) keys_.erase(*row);
        }
        changed_.clear();
        any_turned_ = 0;
    }

    // These three are for between inputs.
    void forget(coded<Key> key) {
        if (auto& row = keys_.find(key); !keys_.is_vacant(row)) keys_.erase(row);
    }

    void forget_all() {
        touch_all();
        for (auto* row : changed_) row->unusual = 0;
        forget_changes();
    }

    // The conditions have changed. An edit asks them again at once; otherwise a key keeps its truths until its views
    // next change.
    void adapt(revision how, const auto& test) {
        const std::optional<std::uint64_t> before = std::exchange(on_empty_views_, std::nullopt);
        if (how == revision::edit) {
            touch_all();
            evaluate(test);
            return forget_changes();
        }
        keys_.for_each([&](auto& row) {
            if (!on_empty_views_) test_empty_views(table::key_of(row), test);
            row.unusual ^= before.value_or(0) ^ *on_empty_views_;
        });
    }

    // The truths are saved whole, since other thresholds may give empty views other truths.
    void persist(auto& archive, const auto& test) {
        if (archive.restoring()) {
            forget_all();
            on_empty_views_.reset();
        }
        const auto each_row = [&](const auto& put) {
            keys_.for_each([&](auto& row) { put({}, table::key_of(row), row); });
        };
        archive.template rows<Key>(
            each_row, [&](coded<Key> key) -> auto& { return keys_.find_or_insert(key); },
            [&](auto& row) {
                if (!on_empty_views_) on_empty_views_ = test(table::key_of(row), true);
                std::uint64_t truths = row.unusual ^ *on_empty_views_;
                archive(truths);
                if (archive.restoring()) row.unusual = truths ^ *on_empty_views_;
            });
    }

    void reserve(std::size_t keys) {
        keys_.reserve(keys);
        changed_.reserve(keys);
    }

private:
    [[gnu::noinline]] void test_empty_views(const Key& key, const auto& test) { on_empty_views_ = test(key, true); }

    void touch_all() {
        keys_.for_each([&](auto& row) { changed_.push_back(&row); });
    }

    table keys_;
    std::vector<typename table::row*> changed_;
    std::vector<const void*> conditions_;
    std::optional<std::uint64_t> on_empty_views_;
    std::uint64_t any_turned_ = 0;
};

}  // namespace vigil::detail
