// The first rows of a file, split with the delimiter that suits them best.
#pragma once

#include <vigil/record/column_key.hpp>
#include <vigil/record/csv/options.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record::detail {

using request_list = std::span<const column_request>;

struct sample_row {
    std::size_t line;
    std::size_t next_line;
    std::vector<std::string> fields;  // the whole line as one field, if its quotes are wrong
};

struct sample {
    static constexpr std::size_t max_rows = 100;

    char delimiter;
    std::vector<sample_row> rows;  // none of them blank
};

// `text` must be followed by the splitter's padding.
[[nodiscard]] sample take_sample(std::string_view text, bool complete, const csv_options& options,
                                 request_list requests);

// The fields that are this name exactly or, failing that, apart from letter case, spaces and punctuation.
[[nodiscard]] std::vector<std::size_t> find_name(const sample_row& row, std::string_view name);

// How many of the requested names the row has.
[[nodiscard]] std::size_t count_names(const sample_row& row, request_list requests);

}  // namespace vigil::record::detail
