#include <vigil/record/format/numbers.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace vigil::record::detail {

std::string describe_integer(int base, std::int64_t least, std::uint64_t greatest) {
    const std::string in_base = base == 10 ? "" : fmt::format(", in base {}", base);
    return fmt::format("a whole number from {} to {}{}", least, greatest, in_base);
}

std::string describe_fixed_point(std::size_t decimals, bool is_signed, std::uint64_t greatest) {
    const auto limit = std::min<std::uint64_t>(greatest, std::numeric_limits<std::int64_t>::max());
    const auto whole = limit / powers_of_ten.at(decimals);
    return fmt::format("a number from {} to {} with at most {} decimals", is_signed ? fmt::format("-{}", whole) : "0",
                       whole, decimals);
}

}  // namespace vigil::record::detail
