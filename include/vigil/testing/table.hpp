// Text in columns.
#pragma once

#include <string>
#include <vector>

namespace vigil::testing::detail {

using table_row = std::vector<std::string>;

// Each column is aligned to the right, as wide as its widest cell.
[[nodiscard]] std::string tabulate(const std::vector<table_row>& rows);

}  // namespace vigil::testing::detail
