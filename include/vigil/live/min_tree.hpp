// The least of a few values that keep changing, without a branch that depends on them.
#pragma once

#include <cstddef>
#include <vector>

namespace vigil::live::detail {

template <class T>
class min_tree {
public:
    // What a place holds until it is set.
    explicit min_tree(T greatest) : nodes_(2, greatest) {}

    T least() const { return nodes_[1]; }

    void set(std::size_t place, T value) {
        T* const nodes = nodes_.data();
        std::size_t node = places_ + place;
        for (; node > 1; node /= 2) {
            nodes[node] = value;
            const T sibling = nodes[node ^ 1U];
            value = sibling < value ? sibling : value;
        }
        nodes[1] = value;
    }

    void make_room_for(std::size_t place) {
        while (place >= places_) {
            const std::vector<T> values(nodes_.begin() + static_cast<std::ptrdiff_t>(places_), nodes_.end());
            places_ *= 2;
            nodes_.assign(2 * places_, T{nodes_[0]});
            for (std::size_t each = 0; each < values.size(); ++each) set(each, values[each]);
        }
    }

private:
    std::vector<T> nodes_;  // the greatest value, and then a binary tree whose leaves are the places
    std::size_t places_ = 1;
};

}  // namespace vigil::live::detail
