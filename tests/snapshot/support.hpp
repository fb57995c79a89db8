#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string_view>
#include <utility>

#include "floor_watch.hpp"

namespace floor_watch {

inline durable::snapshot_error refusal_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const durable::snapshot_error& refused) {
        return refused;
    }
    FAIL("nothing was refused");
    return {durable::refusal::damaged, {}};
}

inline bool says(const std::exception& problem, std::string_view words) {
    return std::string_view{problem.what()}.find(words) != std::string_view::npos;
}

using any_floor = durable::any_engine<Order, Fill>;
using names = std::vector<std::string>;

constexpr timestamp at(int second) { return timestamp{std::chrono::seconds{second}}; }

}  // namespace floor_watch
