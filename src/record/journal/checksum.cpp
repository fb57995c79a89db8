#define XXH_INLINE_ALL  // so that users have nothing more to link
#include <xxhash.h>

#include <vigil/record/checksum.hpp>

namespace vigil::record::detail {

static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 gave other values before xxHash 0.8");

std::uint64_t checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace vigil::record::detail
