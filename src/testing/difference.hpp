// What two lists do not have in common.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <type_traits>
#include <vector>

namespace vigil::testing::detail {

// What is left of `these`, in order, when each of `those` has cancelled the first of the same identity.
template <class Item, std::invocable<const Item&> Identity>
std::vector<Item> unpaired(const std::vector<Item>& these, const std::vector<Item>& those, Identity identity) {
    std::map<std::remove_cvref_t<std::invoke_result_t<Identity, const Item&>>, std::ptrdiff_t> spare;
    for (const Item& item : those) ++spare[std::invoke(identity, item)];
    std::vector<Item> left;
    for (const Item& item : these) {
        if (--spare[std::invoke(identity, item)] < 0) left.push_back(item);
    }
    return left;
}

}  // namespace vigil::testing::detail
