// What two lists do not have in common.
#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

namespace vigil::testing::detail {

// The items of `these` that are left when each of `those` has cancelled one of the same identity, sorted by identity.
template <class Item>
std::vector<Item> unpaired(std::vector<Item> these, std::vector<Item> those, auto identity) {
    std::ranges::stable_sort(these, {}, identity);
    std::ranges::stable_sort(those, {}, identity);
    std::vector<Item> left;
    std::ranges::set_difference(these, those, std::back_inserter(left), {}, identity, identity);
    return left;
}

}  // namespace vigil::testing::detail
