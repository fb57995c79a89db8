// A cell for each key of a key_index, reached by the key's number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vigil/core/key_index.hpp>

namespace vigil::detail {

// A Cell says whether it is_idle(). Cells may move when the index gains a key.
template <class Key, class Cell>
class key_column final : numbered_cells {
public:
    explicit key_column(key_index<Key>& keys) : keys_(keys) { keys.attach(*this); }
    ~key_column() { keys_.detach(*this); }

    VIGIL_INLINE Cell& operator[](key_number<Key> number) const { return cells_[number]; }
    VIGIL_INLINE const Cell& vacant() const { return cells_[0]; }
    VIGIL_INLINE key_index<Key>& keys() const { return keys_; }
    std::size_t bytes() const { return cells_.bytes(); }

    template <sight Sight>
    VIGIL_INLINE void foresee(std::uint64_t code) const {
        Sight == sight::far ? keys_.foresee(code) : prefetch(&cells_[keys_.likeliest(code)]);
    }

private:
    void extend_to(std::size_t count) override { cells_.extend_to(count); }
    bool is_idle(std::uint32_t number) const override { return cells_[number].is_idle(); }
    void renew(std::uint32_t number) override { remake(cells_[number]); }

    growing_array<Cell> cells_;
    key_index<Key>& keys_;
};

template <class Cell>
class key_column<std::tuple<>, Cell> {
    using index = key_index<std::tuple<>>;

public:
    explicit key_column(index& keys) : keys_(keys) {}

    VIGIL_INLINE Cell& operator[](index::number) const { return cell_; }
    VIGIL_INLINE index& keys() const { return keys_; }
    static std::size_t bytes() { return 0; }

    static const Cell& vacant() {
        static const Cell empty;
        return empty;
    }

    template <sight>
    static void foresee(std::uint64_t) {}

private:
    mutable Cell cell_;
    [[no_unique_address]] mutable index keys_;
};

}  // namespace vigil::detail
