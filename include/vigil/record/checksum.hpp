// The checksum of journals and snapshots.
#pragma once

#include <cstdint>
#include <string_view>

namespace vigil::record::detail {

// XXH3, 64 bits, seed 0.
[[nodiscard]] std::uint64_t checksum(std::string_view bytes);

}  // namespace vigil::record::detail
