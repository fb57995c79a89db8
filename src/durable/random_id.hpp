// A number that tells one segment, writer or recovery from every other.
#pragma once

#include <cstdint>
#include <random>

namespace vigil::durable::detail {

// Never zero, which stands for none.
inline std::uint64_t random_id() {
    std::random_device entropy;
    return std::uniform_int_distribution<std::uint64_t>{1}(entropy);
}

}  // namespace vigil::durable::detail
