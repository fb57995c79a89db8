// Gives each key a small number. Whatever is kept by that key is then a key_column, and one look-up serves them all.
//
// The table is probed linearly, and an entry that leaves is filled by those behind it, so churn does not wear it out.
// A number goes to another key once its cells are idle in every column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>
#include <vigil/core/buffer.hpp>
#include <vigil/core/code.hpp>
#include <vigil/core/foresight.hpp>
#include <vigil/core/growing_array.hpp>
#include <vigil/core/idle_review.hpp>
#include <vigil/core/list.hpp>
#include <vigil/core/reusable.hpp>

namespace vigil::detail {

// What an index asks of its columns.
class numbered_cells : public list_hook {
public:
    numbered_cells() = default;
    numbered_cells(const numbered_cells&) = delete;
    numbered_cells& operator=(const numbered_cells&) = delete;

    virtual void extend_to(std::size_t count) = 0;
    virtual bool is_idle(std::uint32_t number) const = 0;
    virtual void renew(std::uint32_t number) = 0;

protected:
    ~numbered_cells() = default;
};

template <class Key>
class key_index {
public:
    using number = std::uint32_t;  // 0 for a key that has none, whose cells stay empty

    explicit key_index(block_pool& pool) : pool_(pool), review_(pool) { rebuild(fewest_entries); }
    key_index(const key_index&) = delete;
    key_index& operator=(const key_index&) = delete;

    std::size_t bytes() const { return entries_.capacity() * sizeof(entry) + keys_.bytes(); }
    bool misses_cache() const { return review_.size() > cached_rows; }
    VIGIL_INLINE const Key& key_of(number present) const { return *keys_[present]; }

    // For an exact key these two change nothing, so that the compiler finds a row once for all the reads of a
    // condition.
    VIGIL_INLINE number find(const Key& key) const {
        if constexpr (exact_code<Key>) {
            return look_up(code_of(key), key);
        } else {
            if (last_.held == 0 || !same_value(key_of(last_.held), key)) remember(code_of(key), key);
            return last_.held;
        }
    }

    // For a key that has most likely just been added or recalled.
    VIGIL_INLINE number find_again(const Key& key) const {
        if constexpr (exact_code<Key>) {
            if (last_.code != code_of(key)) [[unlikely]]
                return probe_for(code_of(key));
            return last_.held;
        } else {
            return find(key);
        }
    }

    VIGIL_INLINE number find_or_add(const Key& key) {
        const number found = exact_code<Key> ? remember(code_of(key), key) : find(key);
        if (found == 0) [[unlikely]]
            return add(detached(key));
        return found;
    }

    // The key of a number, which is about to be looked up.
    VIGIL_INLINE const Key& recall(number present) const {
        last_.held = present;
        if constexpr (exact_code<Key>) last_.code = static_cast<tag>(code_of(key_of(present)));
        return key_of(present);
    }

    VIGIL_INLINE void foresee(std::uint64_t code) const { __builtin_prefetch(&entries_[home_of(code)]); }
    VIGIL_INLINE number likeliest(std::uint64_t code) const { return entries_[home_of(code)].held; }

    // Visits the numbers of idle keys too.
    void for_each(const auto& visit) const { review_.for_each(visit); }

    void sweep() { review_.sweep(freeing()); }

    void reserve(std::size_t keys) {
        const std::size_t most = review_.rows_for(keys);
        review_.reserve(most);
        free_.reserve(pool_, most);
        extend_to(most + 1);
        least_entries_ = std::max(least_entries_, entries_for(most));
        rebuild(std::max(entries_.size(), entries_for(most)));
    }

    void attach(numbered_cells& column) {
        column.extend_to(extent_);
        columns_.push_back(column);
    }
    void detach(numbered_cells& column) { columns_.erase(column); }

private:
    using tag = std::conditional_t<exact_code<Key> && sizeof(Key) <= 4, std::uint32_t, std::uint64_t>;

    struct entry {
        tag code = 0;
        number held = 0;
    };

    static constexpr std::size_t fewest_entries = 32;
    static constexpr std::size_t implausible_run = 64;

    // A collision costs a mispredicted branch, so a table that fits the cache stays sparse. A large one saves memory.
    static std::size_t capacity_of(std::size_t entries) { return entries <= 8192 ? entries / 16 : entries / 3; }

    static std::size_t entries_for(std::size_t keys) {
        std::size_t entries = fewest_entries;
        while (capacity_of(entries) < keys) entries *= 2;
        return entries;
    }

    VIGIL_INLINE std::size_t home_of(std::uint64_t code) const { return scatter_.place_of(code); }
    std::size_t after(std::size_t at) const { return (at + 1) & (entries_.size() - 1); }
    std::size_t distance(std::size_t from, std::size_t to) const { return (to - from) & (entries_.size() - 1); }

    // An empty entry that has the code of an exact key also has the right answer for it.
    VIGIL_INLINE number look_up(std::uint64_t code, [[maybe_unused]] const Key& key) const {
        if constexpr (exact_code<Key>) {
            const entry& home = entries_[home_of(code)];
            if (home.code != code) [[unlikely]]
                return home.held != 0 ? probe_for(code) : 0;
            return home.held;
        } else {
            return probe(code, [&](number held) VIGIL_INLINED { return same_value(key_of(held), key); });
        }
    }

    VIGIL_INLINE number remember(std::uint64_t code, const Key& key) const {
        const number found = look_up(code, key);
        last_.code = static_cast<tag>(code);
        last_.held = found;
        return found;
    }

    VIGIL_INLINE number probe(std::uint64_t code, const auto& is_wanted) const {
        std::size_t at = home_of(code);
        while (entries_[at].held != 0 && (entries_[at].code != code || !is_wanted(entries_[at].held))) at = after(at);
        return entries_[at].held;
    }

    [[gnu::noinline, gnu::pure]] number probe_for(std::uint64_t exact) const {
        return probe(exact, [](number) { return true; });
    }

    void note_run(std::size_t from, std::size_t to) {
        if (distance(from, to) > implausible_run) is_bunched_ = scatter_.can_change();
    }

    // For the key that was last looked up.
    [[gnu::noinline]] number add(const Key& key) {
        const tag code = last_.code;
        review_.make_room(freeing());
        fit_table();
        if constexpr (exact_code<Key>) foresee_churn(code);
        if (free_.empty()) [[unlikely]] {
            extend_to(std::size_t{issued_} + 2);
            free_.append(pool_, ++issued_);
        }
        const number added = free_.back();
        if constexpr (reusable<Key>) {
            keys_[added] = key;
        } else {
            keys_[added].emplace(key);
        }
        free_.pop_back();
        review_.add(added);
        link(code, added);
        last_.held = added;
        return added;
    }

    // Where keys come and go, the entries of the next to go and of the next ids to be issued are out of the cache.
    VIGIL_INLINE void foresee_churn(std::uint64_t newest) const {
        if (const number* const old = review_.upcoming()) {
            foresee(code_of(key_of(*old)));
            foresee(newest + 16);
        }
    }

    VIGIL_INLINE auto freeing() {
        return [this](number old) VIGIL_INLINED { return free_if_idle(old); };
    }

    bool free_if_idle(number old) {
        for (list_hook* each = columns_.first(); each != nullptr; each = columns_.after(*each)) {
            if (!static_cast<numbered_cells*>(each)->is_idle(old)) return false;
        }
        columns_.for_each([&](list_hook& each) { static_cast<numbered_cells&>(each).renew(old); });
        unlink(old);
        if constexpr (!reusable<Key>) keys_[old].reset();
        if (last_.held == old) last_.held = 0;
        free_.append(pool_, old);
        return true;
    }

    void link(tag code, number added) {
        std::size_t at = home_of(code);
        while (entries_[at].held != 0) at = after(at);
        entries_[at].code = code;
        entries_[at].held = added;
        note_run(home_of(code), at);
    }

    void unlink(number old) {
        const std::size_t home = home_of(code_of(key_of(old)));
        std::size_t gap = home;
        while (entries_[gap].held != old) gap = after(gap);
        std::size_t at = after(gap);
        for (; entries_[at].held != 0; at = after(at)) {
            if (distance(home_of(entries_[at].code), at) >= distance(gap, at))
                entries_[std::exchange(gap, at)] = entries_[at];
        }
        entries_[gap] = {};
        note_run(home, at);
    }

    // The entries of a burst that is past would make each look-up miss the cache, so only the first are then used.
    VIGIL_INLINE void fit_table() {
        const std::size_t keys = review_.size() + 1;
        if (keys > capacity_of(entries_.size()) || (entries_.size() > least_entries_ && keys < entries_.size() / 256)) {
            rebuild(std::max(entries_for(keys), std::min(entries_.size(), least_entries_)));
        } else if (is_bunched_) {
            scatter_.change();
            rebuild(entries_.size());
        }
    }

    [[gnu::noinline]] void rebuild(std::size_t entries) {
        entries_.assign(entries, {});
        scatter_.fit_to(entries);
        is_bunched_ = false;
        for_each([&](number each) { link(static_cast<tag>(code_of(key_of(each))), each); });
    }

    void extend_to(std::size_t count) {
        if (count <= extent_) return;
        keys_.extend_to(count);
        columns_.for_each([&](list_hook& each) { static_cast<numbered_cells&>(each).extend_to(count); });
        extent_ = count;
    }

    std::vector<entry> entries_;
    scatter<line_bytes / sizeof(entry)> scatter_;
    mutable entry last_;  // what was last looked up
    paged_array<std::optional<Key>> keys_;
    block_pool& pool_;
    idle_review<number> review_;
    buffer<number> free_;
    short_list columns_;
    number issued_ = 0;
    std::size_t extent_ = 1;              // of the columns
    std::size_t least_entries_ = 65'536;  // that it shrinks to
    bool is_bunched_ = false;
};

// The one key of a global rule is always there, and its number takes no room.
template <>
class key_index<std::tuple<>> {
public:
    struct number {};

    explicit key_index(block_pool&) {}

    static std::size_t bytes() { return 0; }
    static bool misses_cache() { return false; }
    static const std::tuple<>& key_of(number) { return only; }
    static const std::tuple<>& recall(number) { return only; }
    static number find(std::tuple<>) { return {}; }
    static number find_again(std::tuple<>) { return {}; }
    static number find_or_add(std::tuple<>) { return {}; }
    static void for_each(const auto& visit) { visit(number{}); }
    static void sweep() {}
    static void reserve(std::size_t) {}

private:
    static constexpr std::tuple<> only{};
};

template <class Key>
using key_number = typename key_index<Key>::number;

// An index that is not wanted holds nothing.
template <bool Wanted, class Key>
using key_index_if = key_index<std::conditional_t<Wanted, Key, std::tuple<>>>;

}  // namespace vigil::detail
