#pragma once

#include <cstddef>
#include <optional>

namespace vigil::record {

// What is left unset is worked out from the first lines of the file.
struct csv_options {
    std::optional<char> delimiter{};     // unset: a comma, a semicolon, a tab or `|`
    std::optional<char> decimal_mark{};  // '.' or ','; the other one may then group thousands
    std::optional<bool> header{};        // whether the first row is one, where columns are taken by position
    bool trim_spaces = true;             // drop spaces and tabs around a field, but not inside its quotes
    std::size_t max_row_bytes = std::size_t{1} << 20;
};

}  // namespace vigil::record
