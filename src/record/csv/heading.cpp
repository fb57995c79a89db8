#include "heading.hpp"

#include <vigil/record/error.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "../ascii.hpp"

namespace vigil::record::detail {
namespace {

// A column that accepts this accepts a heading too, so it cannot tell one from data.
bool is_typed(const column_request& request) { return !request.accepts("?"); }

std::string_view field_at(const sample_row& row, std::size_t position) {
    return position != 0 && position <= row.fields.size() ? trim(row.fields[position - 1]) : "";
}

// Strict on purpose: a damaged first row must be reported, not passed over as a title.
bool is_text_above_data(const sample_row& row, request_list requests) {
    const auto holds_value = [&](const column_request& request) {
        const std::string_view field = field_at(row, request.key.position);
        return is_typed(request) && !field.empty() && request.accepts(field);
    };
    std::ptrdiff_t letters = 0;
    std::ptrdiff_t digits = 0;
    for (const std::string& field : row.fields) {
        letters += std::ranges::count_if(field, is_letter);
        digits += std::ranges::count_if(field, is_digit);
    }
    return 3 * letters >= digits && std::ranges::none_of(requests, holds_value);
}

bool labels_every_position(const sample_row& row, request_list requests) {
    return std::ranges::none_of(requests,
                                [&](const auto& request) { return field_at(row, request.key.position).empty(); });
}

// pandas numbers the columns of a table that has no names.
bool counts_from_zero(const sample_row& row) {
    std::size_t next = 0;
    return row.fields.size() > 2 &&
           std::ranges::all_of(row.fields, [&](const std::string& field) { return field == std::to_string(next++); });
}

// The first row with the most of the requested names, or null if none has any.
const sample_row* find_named_header(const sample& start, request_list requests) {
    const sample_row* best = nullptr;
    std::size_t most = 0;
    for (const sample_row& row : start.rows) {
        if (const std::size_t names = count_names(row, requests); names > most) {
            best = &row;
            most = names;
        }
        if (most == requests.size()) break;
    }
    return best;
}

std::size_t index_by_name(const std::string& file, const sample_row& header, const std::string& name) {
    const auto found = find_name(header, name);
    if (found.size() == 1) return found.front();
    if (found.size() > 1) {
        throw read_error{
            {file, header.line, found[1] + 1},
            fmt::format("expected one column named {:?}, but column {} has that name too", name, found[0] + 1)};
    }
    constexpr std::size_t most_listed = 20;
    std::vector<std::string> names;
    for (const std::string& field : std::span{header.fields}.first(std::min(header.fields.size(), most_listed))) {
        names.push_back(excerpt(field));
    }
    throw read_error{{file, header.line},
                     fmt::format("expected a header with a column named {:?}, found {}{}", name, fmt::join(names, ", "),
                                 header.fields.size() > most_listed ? ", ..." : "")};
}

heading by_name(const std::string& file, const sample& start, request_list requests) {
    if (start.rows.empty()) throw read_error{{file}, "expected a header, but found no rows"};
    const sample_row* named = find_named_header(start, requests);
    const sample_row& header = named != nullptr ? *named : start.rows.front();

    heading result{header.fields, header.next_line, {}};
    for (const auto& [key, numeric, accepts] : requests) {
        const bool has_name = !find_name(header, key.name).empty();
        result.indexes.push_back(has_name || key.position == 0 ? index_by_name(file, header, key.name)
                                                               : key.position - 1);
    }
    return result;
}

// Any titles, then at most one header. Text that leads to neither a header nor data is left to be refused as data.
heading skip_to_data(const std::string& file, const sample& start, request_list requests) {
    if (std::ranges::none_of(requests, is_typed)) return {};
    for (const sample_row& row : start.rows) {
        if (counts_from_zero(row)) {
            throw read_error{{file, row.line}, "this row could be a header or data: set csv_options::header"};
        }
        if (!is_text_above_data(row, requests)) return {{}, row.line, {}};
        if (labels_every_position(row, requests)) return {row.fields, row.next_line, {}};
    }
    return {};
}

heading by_position(const std::string& file, const sample& start, request_list requests,
                    std::optional<bool> has_header) {
    heading result;
    if (!has_header.has_value()) {
        result = skip_to_data(file, start, requests);
    } else if (*has_header && !start.rows.empty()) {
        result = {start.rows.front().fields, start.rows.front().next_line, {}};
    }

    const sample_row header{result.first_data_line - 1, result.first_data_line, result.header};
    for (const auto& [key, numeric, accepts] : requests) {
        const auto named = find_name(header, key.name);
        if (!named.empty() && std::ranges::count(named, key.position - 1) == 0) {
            throw read_error{{file, header.line, named.front() + 1},
                             fmt::format("expected {:?} in column {}", key.name, key.position)};
        }
        result.indexes.push_back(key.position - 1);
    }
    return result;
}

// Two files joined end to end, of which only the second has a header, must not lose the first as a title.
void refuse_data_above(const heading& found, const std::string& file, const sample& start, request_list requests) {
    if (std::ranges::none_of(requests, is_typed)) return;
    for (const sample_row& row : start.rows) {
        if (row.next_line >= found.first_data_line) return;
        bool is_data = row.fields.size() == found.header.size();
        for (std::size_t i = 0; i < requests.size() && is_data; ++i) {
            is_data = requests[i].accepts(field_at(row, found.indexes[i] + 1));
        }
        if (is_data) throw read_error{{file, row.line}, "expected the header first, but this row of data is above it"};
    }
}

}  // namespace

heading find_heading(const std::string& file, const sample& start, request_list requests,
                     std::optional<bool> has_header) {
    const auto lacks_position = [](const column_request& request) { return request.key.position == 0; };
    const sample_row* named = has_header == false ? nullptr : find_named_header(start, requests);
    const bool has_every_name = named != nullptr && count_names(*named, requests) == requests.size();
    if (!has_every_name && std::ranges::none_of(requests, lacks_position)) {
        return by_position(file, start, requests, has_header);
    }

    heading result = by_name(file, start, requests);
    refuse_data_above(result, file, start, requests);
    return result;
}

}  // namespace vigil::record::detail
