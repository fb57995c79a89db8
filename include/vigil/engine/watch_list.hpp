// For a rule with holds: which of its conditions are true of each key, and the keys whose attempts must hear of a
// change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>
#include <vigil/core/buffer.hpp>
#include <vigil/core/key_column.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/core/revision.hpp>
#include <vigil/core/shard_gate.hpp>

namespace vigil::detail {

// What a test finds: a bit for each condition that is true, those that open attempts first.
struct truths {
    std::uint64_t bits = 0;
    bool are_whole = true;  // there is no condition that only the attempts can answer
};

// `test(number, on_empty_views)` gives the truths of a key. While they are whole and stay as its attempts last saw
// them, a change of its views concerns no attempt.
template <class Key, std::size_t Conditions, bool Spread>
class watch_list {
    using number = key_number<Key>;
    using bit_set = std::conditional_t<Conditions <= 8, std::uint8_t, std::uint64_t>;

    struct marks {
        bit_set unusual = 0;  // where its truths differ from those of empty views
        bit_set turned = 0;
        bool is_listed = false;
        bool is_told = false;

        bool is_idle() const { return unusual == 0 && !is_listed; }
    };

    struct change {
        [[no_unique_address]] number key;
        [[no_unique_address]] rank_mark<Spread> when;
    };

public:
    watch_list(key_index<Key>& keys, block_pool& pool) : marks_(keys), pool_(pool) {}

    void add_opener(const void* condition) {
        openers_.push_back(condition);
        opening_ = opening_ << 1U | 1U;
    }

    // For an event, which changes one key.
    VIGIL_INLINE void evaluate(number key, const auto& test, rank_mark<Spread> when = {}) {
        if (is_news(key, test)) [[unlikely]]
            list({key, when});
    }

    // For an instant. `expire(changed)` calls changed(number, mark) for each event that leaves. Mostly that is one, and
    // it stays in a register.
    VIGIL_INLINE void evaluate_after(const auto& expire, const auto& test) {
        change first{};
        std::size_t count = 0;
        expire([&](number key, rank_mark<Spread> when) VIGIL_INLINED {
            if (++count == 1) return void(first = {key, when});
            if (count == 2) list(first);
            list({key, when});
        });
        if (count == 1) {
            evaluate(first.key, test, first.when);
        } else if (count != 0) {
            evaluate_listed(test);
        }
    }

    // For a change that no attempt sees.
    void evaluate_unheard(number key, const auto& test) {
        is_news(key, test);
        marks_[key] = {.unusual = marks_[key].unusual};
        any_turned_ = false;
    }

    VIGIL_INLINE bool has_news() const { return !changed_.empty(); }
    VIGIL_INLINE bool has_any_turned_true() const { return any_turned_; }

    bool has_turned_true(const void* condition, const Key& key) const {
        const auto bit = std::ranges::find(openers_, condition) - openers_.begin();
        return (std::uint64_t{marks_[marks_.keys().find_again(key)].turned} >> bit & 1U) != 0;
    }

    // In the order of their first change.
    VIGIL_INLINE void for_each_changed(const auto& visit) const {
        for (const change& each : changed_) visit(coded<Key>{marks_.keys().recall(each.key)}, each.when);
    }

    VIGIL_INLINE void forget_changes() {
        if (!has_news()) [[likely]]
            return;
        for (const change& each : changed_) {
            marks_[each.key].turned = 0;
            marks_[each.key].is_listed = false;
        }
        changed_.clear();
        any_turned_ = false;
    }

    // The rest is for between inputs.
    void forget(coded<Key> key) { marks_[marks_.keys().find(key.key)] = {}; }

    void forget_all() {
        marks_.keys().for_each([&](number each) { marks_[each] = {}; });
    }

    // The conditions have changed. An edit asks them again at once; otherwise a key keeps its truths until its views
    // next change.
    void adapt(revision how, const auto& test) {
        const std::uint64_t before = std::exchange(usual_, std::nullopt).value_or(0);
        marks_.keys().for_each([&](number each) {
            if (!is_remembered(each)) return void(marks_[each] = {});
            how == revision::edit ? evaluate_unheard(each, test) : assume(each, marks_[each].unusual ^ before, test);
        });
    }

    // The truths are saved whole, since other thresholds may give empty views other truths.
    void persist(auto& archive, const auto& test) {
        if (archive.restoring()) {
            forget_all();
            usual_.reset();
        }
        const auto each_row = [&](const auto& put) {
            marks_.keys().for_each([&](number each) {
                if (is_remembered(each)) put({}, marks_.keys().key_of(each), each);
            });
        };
        archive.template rows<Key>(
            each_row, [&](coded<Key> key) { return marks_.keys().find_or_add(key.key); },
            [&](number each) {
                std::uint64_t bits = (marks_[each].unusual ^ usual(each, test)) & opening_;
                archive(bits);
                if (archive.restoring()) assume(each, bits, test);
            });
    }

    void reserve(std::size_t keys) { changed_.reserve(pool_, keys); }

private:
    VIGIL_INLINE void list(change made) {
        if (!std::exchange(marks_[made.key].is_listed, true)) changed_.append(pool_, made);
    }

    [[gnu::noinline]] void evaluate_listed(auto test) {
        changed_.remove_if([&](change each) {
            marks_[each.key].is_listed = is_news(each.key, test);
            return !marks_[each.key].is_listed;
        });
    }

    VIGIL_INLINE bool is_news(number key, const auto& test) {
        const std::uint64_t on_empty_views = usual(key, test);
        const truths found = test(key, false);
        const auto unusual = static_cast<bit_set>(found.bits ^ on_empty_views);
        marks& known = marks_[key];
        if (found.are_whole && unusual == known.unusual && known.is_told) [[likely]]
            return false;
        known.turned = static_cast<bit_set>(found.bits & opening_ & (unusual ^ known.unusual));
        known.unusual = unusual;
        known.is_told = found.are_whole;
        any_turned_ = any_turned_ || known.turned != 0;
        return true;
    }

    // The truths of empty views, which are the same for any key.
    VIGIL_INLINE std::uint64_t usual(number any, const auto& test) {
        if (!usual_) [[unlikely]]
            test_empty_views(any, test);
        return *usual_;
    }

    [[gnu::noinline]] void test_empty_views(number any, auto test) { usual_ = test(any, true).bits; }

    bool is_remembered(number key) const { return (marks_[key].unusual & opening_) != 0; }

    void assume(number key, std::uint64_t bits, const auto& test) {
        marks_[key] = {.unusual = static_cast<bit_set>((bits ^ usual(key, test)) & opening_)};
    }

    key_column<Key, marks> marks_;
    block_pool& pool_;
    buffer<change> changed_;
    std::optional<std::uint64_t> usual_;
    bool any_turned_ = false;
    std::uint64_t opening_ = 0;  // the bits of openers_
    std::vector<const void*> openers_;
};

}  // namespace vigil::detail
