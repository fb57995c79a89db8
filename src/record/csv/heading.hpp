// Where the data starts, and where each requested column is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sample.hpp"

namespace vigil::record::detail {

struct heading {
    std::vector<std::string> header;  // empty if there is none
    std::size_t first_data_line = 1;
    std::vector<std::size_t> indexes;  // one for each request
};

[[nodiscard]] heading find_heading(const std::string& file, const sample& start, request_list requests,
                                   std::optional<bool> has_header);

}  // namespace vigil::record::detail
