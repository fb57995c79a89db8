// The two occasions on which a running part takes the values of another of its shape.
#pragma once

#include <cstdint>

namespace vigil::detail {

enum class revision : std::uint8_t {
    replacement,  // by any_engine: it goes on as the other would from a snapshot of it, and calls no callback
    edit,         // by a scenario: a view or a count that changes starts empty, and its observers stay
};

}  // namespace vigil::detail
