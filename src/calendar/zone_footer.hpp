// The end of a zone's file: the rule for all time after the changes that it lists. The format is that of tzfile(5).
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "zone_rules.hpp"

namespace vigil::calendar::detail {

// The changes that the rule makes from the last listed one up to the horizon, or nothing if the file is damaged.
std::optional<std::vector<clock_change>> changes_by_footer(std::string_view file);

}  // namespace vigil::calendar::detail
