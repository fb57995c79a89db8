// A scenario whose instances subscribers lease.
#pragma once

#include <stdexcept>
#include <vigil/scenario.hpp>

#include "support.hpp"

namespace shop {

inline auto dear(const Watch& p) {
    if (p.above == 13) throw std::runtime_error{"unlucky"};
    return rule("dear", order.where(order[field<&Order::price>] > p.above))
        .per(field<&Order::id>)
        .with_action(publish_to(hub));
}

inline const auto watch = scenario<Watch>("watch", dear).require(param<&Watch::above> >= 0);

}  // namespace shop
