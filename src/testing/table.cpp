#include <fmt/core.h>

#include <algorithm>
#include <vigil/testing/table.hpp>

namespace vigil::testing::detail {

std::string tabulate(const std::vector<table_row>& rows) {
    std::vector<std::size_t> widths;
    for (const table_row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const table_row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i)
            text += fmt::format("{}{:>{}}", i == 0 ? "" : "  ", row[i], widths[i]);
        text += '\n';
    }
    return text;
}

}  // namespace vigil::testing::detail
