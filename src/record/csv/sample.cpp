#include "sample.hpp"

#include <vigil/record/csv/splitter.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "../ascii.hpp"

namespace vigil::record::detail {
namespace {

sample split_rows(std::string_view text, bool complete, char delimiter, bool trim_spaces) {
    sample result{delimiter, {}};
    csv_splitter splitter{delimiter, trim_spaces};
    for (std::size_t line = 1; !text.empty() && result.rows.size() < sample::max_rows;) {
        const auto row = splitter.split(text, complete);
        if (row.bytes == 0) break;
        const auto fields = splitter.fields();
        if (row.problem != nullptr) {
            result.rows.push_back({line, line + 1, {std::string{text.substr(0, text.find_first_of("\r\n"))}}});
        } else if (!std::ranges::all_of(fields, &std::string_view::empty)) {
            result.rows.push_back({line, line + row.lines, {fields.begin(), fields.end()}});
        }
        text.remove_prefix(row.bytes);
        line += row.lines;
    }
    return result;
}

// A header is the best evidence for a delimiter, then rows that reach every position, then rows that it splits at all.
std::array<std::size_t, 3> suitability(const sample& candidate, request_list requests) {
    std::size_t width = 0;
    for (const column_request& request : requests) width = std::max(width, request.key.position);

    std::size_t names = 0;
    std::size_t wide_rows = 0;
    std::size_t split = 0;
    for (const sample_row& row : candidate.rows) {
        if (names < requests.size()) names = std::max(names, count_names(row, requests));
        if (row.fields.size() >= width) ++wide_rows;
        if (row.fields.size() > 1) ++split;
    }
    return {names, wide_rows, split};
}

}  // namespace

sample take_sample(std::string_view text, bool complete, const csv_options& options, request_list requests) {
    sample best = split_rows(text, complete, options.delimiter.value_or(','), options.trim_spaces);
    if (options.delimiter) return best;

    // The comma loses a tie, because with any other delimiter it may be a decimal mark.
    for (const char delimiter : {'|', ';', '\t'}) {
        if (text.find(delimiter) == std::string_view::npos) continue;
        sample candidate = split_rows(text, complete, delimiter, options.trim_spaces);
        const auto score = suitability(candidate, requests);
        if (score.back() > 0 && score >= suitability(best, requests)) best = std::move(candidate);
    }
    return best;
}

std::vector<std::size_t> find_name(const sample_row& row, std::string_view name) {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> similar;
    for (std::size_t i = 0; i < row.fields.size() && !name.empty(); ++i) {
        if (row.fields[i] == name) exact.push_back(i);
        if (equal_as_names(row.fields[i], name)) similar.push_back(i);
    }
    return exact.empty() ? similar : exact;
}

std::size_t count_names(const sample_row& row, request_list requests) {
    const auto is_named = [&](const column_request& request) { return !find_name(row, request.key.name).empty(); };
    return static_cast<std::size_t>(std::ranges::count_if(requests, is_named));
}

}  // namespace vigil::record::detail
