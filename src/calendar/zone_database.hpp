// The system's zones. date reads the changes that a file lists, and the rule at its end is added to them.
#pragma once

#include <filesystem>
#include <string_view>

#include "zone_rules.hpp"

namespace date {
class time_zone;
}

namespace vigil::calendar::detail {

// Each zone is read once, and kept for the life of the process. `database` must be where date looks.
const zone_rules& find_zone(std::string_view name, const std::filesystem::path& database = "/usr/share/zoneinfo");

// `listed` is date's reading of the same file.
zone_rules read_zone(const date::time_zone& listed, const std::filesystem::path& file);

}  // namespace vigil::calendar::detail
