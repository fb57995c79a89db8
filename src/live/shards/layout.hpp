// Which parts are spread, which shard has each of the others, and which must follow which.
#pragma once

#include <cstddef>
#include <vector>
#include <vigil/live/shards/crew.hpp>

namespace vigil::live::detail {

struct layout {
    layout(const std::vector<part_profile>& parts, std::size_t shards);

    std::vector<placement> places;
    // By part and type: whether every part that hears the type is sure not to have gone past such an event's cause.
    std::vector<std::vector<bool>> may_give;
    // By two parts: whether they are whole, and always on one thread and at one step.
    std::vector<std::vector<bool>> together;
};

}  // namespace vigil::live::detail
