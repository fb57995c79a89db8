// A row of state per key. Rows never move, and a key that has none reads as a vacant row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>
#include <vigil/core/code.hpp>
#include <vigil/core/foresight.hpp>
#include <vigil/core/hash_chains.hpp>
#include <vigil/core/pool.hpp>
#include <vigil/core/reusable.hpp>
#include <vigil/core/types.hpp>

namespace vigil::detail {

// A key with its code, worked out once for all the tables that it is looked up in.
template <class Key>
struct coded {
    const Key& key;
    std::uint64_t code = code_of(key);
};

template <class Key, class Row>
class key_table {
public:
    // Whether a key is present is hard to predict. The vacant row lets a caller ask its real question without asking
    // that.
    struct row : chain_hook, Row {
        row() {}  // NOLINT(*-equals-default): defaulted, it would zero the whole row first
    };

    std::size_t size() const { return chains_.size(); }
    std::size_t bytes() const { return chains_.bytes() + nodes_.bytes(); }
    row& vacant() const { return vacant_; }
    bool is_vacant(const row& found) const { return &found == &vacant_; }
    static const Key& key_of(const row& present) { return static_cast<const node&>(present).key; }
    static coded<Key> coded_key_of(const row& present) { return {key_of(present), present.code}; }

    VIGIL_INLINE row& find(coded<Key> key) const {
        row* found = &as_row(chains_.find(key.code));
        if constexpr (!exact_code<Key>) {
            while (!is_vacant(*found) && !same_value(key_of(*found), key.key)) {
                found = &as_row(hash_chains::find_next(*found));
            }
        }
        return *found;
    }

    template <sight Sight>
    VIGIL_INLINE void foresee(std::uint64_t code) const {
        Sight == sight::far ? __builtin_prefetch(static_cast<const void*>(&chains_.likeliest(code)))
                            : prefetch(&as_row(*chains_.likeliest(code)));
    }

    VIGIL_INLINE row& insert(coded<Key> key) {
        node& added = create(key.key);
        chains_.insert(added, key.code);
        return added;
    }

    row& find_or_insert(coded<Key> key) {
        row& found = find(key);
        return is_vacant(found) ? insert(key) : found;
    }

    VIGIL_INLINE void erase(row& present) {
        chains_.erase(present);
        if constexpr (reusable<Key>) spare_keys_.push_back(std::move(static_cast<node&>(present).key));
        nodes_.destroy(static_cast<node&>(present));
    }

    // In no particular order. `visit` must not use the table.
    template <class Visit>
    void for_each(Visit&& visit) const {
        if (size() != 0) chains_.for_each([&](chain_hook& hook) { visit(as_row(hook)); });
    }

    void reserve(std::size_t keys) {
        nodes_.reserve(keys);
        if constexpr (reusable<Key>) spare_keys_.reserve(keys);
        reserve_buckets(keys);
    }
    void reserve_buckets(std::size_t keys) { chains_.reserve(keys); }

private:
    struct node : row {
        explicit node(const Key& value) : key(value) {}
        explicit node(Key&& value) : key(std::move(value)) {}
        Key key;
    };

    static row& as_row(chain_hook& hook) { return static_cast<row&>(hook); }

    VIGIL_INLINE node& create(const Key& key) {
        if constexpr (reusable<Key>) {
            if (!spare_keys_.empty()) [[likely]] {
                node& added = nodes_.create(std::move(spare_keys_.back() = key));
                spare_keys_.pop_back();
                return added;
            }
        }
        return nodes_.create(key);
    }

    mutable row vacant_;
    mutable hash_chains chains_{vacant_};  // a lookup reorders its chain
    object_pool<node> nodes_;
    [[no_unique_address]] only_if<reusable<Key>, std::vector<Key>> spare_keys_;
};

// With only one key there can be only one row, so nothing is hashed or allocated.
template <class Row>
class key_table<std::tuple<>, Row> {
    using only = std::tuple<>;

public:
    struct row : Row {
        row() {}  // NOLINT(*-equals-default): as above

        static constexpr std::uint64_t code = 0;
    };

    std::size_t size() const { return row_ ? 1 : 0; }
    static std::size_t bytes() { return 0; }
    row& vacant() const { return vacant_; }
    bool is_vacant(const row& found) const { return &found == &vacant_; }
    static const only& key_of(const row&) { return only_key; }
    static coded<only> coded_key_of(const row&) { return {only_key}; }

    VIGIL_INLINE row& find(coded<only>) const { return row_ ? *row_ : vacant_; }
    VIGIL_INLINE row& insert(coded<only>) { return row_.emplace(); }
    VIGIL_INLINE row& find_or_insert(coded<only>) { return row_ ? *row_ : row_.emplace(); }
    VIGIL_INLINE void erase(row&) { row_.reset(); }

    void for_each(auto&& visit) const {
        if (row_) visit(*row_);
    }

    static void reserve(std::size_t) {}
    static void reserve_buckets(std::size_t) {}

private:
    static constexpr only only_key{};

    mutable std::optional<row> row_;
    mutable row vacant_;
};

}  // namespace vigil::detail
