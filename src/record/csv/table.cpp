#include <vigil/record/csv/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "../ascii.hpp"
#include "../format/spelling.hpp"
#include "heading.hpp"
#include "sample.hpp"

namespace vigil::record::detail {
namespace {

constexpr std::size_t sample_bytes = 64 * 1024;

// By a vote of the columns that are read as numbers, so that one slip is refused rather than followed.
std::optional<char> find_decimal_mark(const sample& start, const heading& found, request_list requests) {
    std::vector<bool> is_numeric;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        is_numeric.resize(std::max(is_numeric.size(), found.indexes[i] + 1));
        if (requests[i].numeric) is_numeric[found.indexes[i]] = true;
    }

    int points_ahead = 0;
    for (const sample_row& row : start.rows) {
        if (row.line < found.first_data_line) continue;
        for (std::size_t i = 0; i < std::min(row.fields.size(), is_numeric.size()); ++i) {
            const auto mark = is_numeric[i] ? implied_decimal_mark(trim(row.fields[i])) : std::nullopt;
            if (mark) points_ahead += mark == '.' ? 1 : -1;
        }
    }
    if (points_ahead == 0) return std::nullopt;
    return points_ahead > 0 ? '.' : ',';
}

bool all_empty(const auto& fields, std::size_t from) {
    return std::ranges::all_of(std::span{fields}.subspan(from), [](std::string_view field) { return field.empty(); });
}

}  // namespace

csv_table::csv_table(source input, const csv_options& options, std::span<const column_request> requests)
    : rows_{std::move(input), options}, decimal_mark_{options.decimal_mark} {
    if (decimal_mark_ && decimal_mark_ != '.' && decimal_mark_ != ',') {
        throw std::invalid_argument{"vigil::record: csv_options::decimal_mark must be '.' or ','"};
    }

    std::string_view text = rows_.input_.peek(sample_bytes);
    if (text.substr(0, first_line_size(text)).find('\0') != std::string_view::npos) {
        throw read_error{{file(), 1}, "expected CSV, found binary data, or UTF-16 with no byte-order mark"};
    }
    sample start = take_sample(text, rows_.input_.exhausted(), options, requests);
    if (start.rows.size() < 2 && !rows_.input_.exhausted()) {  // rows so long that the sample has no room for them
        text = rows_.input_.peek(options.max_row_bytes + 1);
        start = take_sample(text, rows_.input_.exhausted(), options, requests);
    }
    rows_.splitter_ = {start.delimiter, options.trim_spaces};
    if (start.rows.empty() && next()) {  // next() throws if the first row is past the limit
        throw read_error{{file(), line()}, "expected the first row nearer to the start of the file"};
    }

    heading found = find_heading(file(), start, requests, options.header);
    while (rows_.next_line_ < found.first_data_line) preamble_.emplace_back(rows_.skip_line());

    // Semicolons are the habit of countries where 1.234 is over a thousand, so there a point needs evidence.
    if (!decimal_mark_) decimal_mark_ = find_decimal_mark(start, found, requests);
    point_is_decimal_ = decimal_mark_ ? decimal_mark_ == '.' : start.delimiter != ';';

    header_ = std::move(found.header);
    indexes_ = std::move(found.indexes);
    for (const column_request& request : requests) keys_.push_back(request.key);
}

bool csv_table::has_point(std::size_t index) const { return rows_.fields()[index].find('.') != std::string_view::npos; }

bool csv_table::is_blank() const { return all_empty(rows_.fields(), 0); }

void csv_table::check_new_width(std::size_t earlier) const {
    if (earlier == 0) {
        // Some programs end each row with a delimiter, or only the header.
        const std::size_t common = std::min(width(), header_.size());
        if (header_.empty() || (all_empty(rows_.fields(), common) && all_empty(header_, common))) return;
    }
    const std::size_t expected = earlier != 0 ? earlier : header_.size();
    fail(std::min(width(), expected), fmt::format("expected {} fields, as in {}, found {}", expected,
                                                  earlier != 0 ? "the rows above" : "the header", width()));
}

std::string_view csv_table::respell(std::size_t index, bool numeric) {
    const std::string_view text = trim(rows_.fields()[index]);
    if (!numeric) return text;

    auto plain = plain_number(text, decimal_mark_.value_or('.'));
    if (!decimal_mark_) {
        auto with_comma = plain_number(text, ',');
        if (plain && with_comma && plain != with_comma) {
            fail(index, fmt::format("{} could be {} or {}: set csv_options::decimal_mark to '.' or ','", excerpt(text),
                                    *plain, *with_comma));
        }
        if (!plain && !point_is_decimal_) plain = std::move(with_comma);
    }
    if (plain) return respelled_ = *std::move(plain);
    if (implied_decimal_mark(text)) {
        fail(index, fmt::format("expected a number whose decimal mark is '{}' (csv_options::decimal_mark), found {}",
                                decimal_mark_.value_or('.'), excerpt(text)));
    }
    return text;
}

void csv_table::refuse(std::size_t index, std::string_view expected) const {
    fail(index, mismatch(expected, rows_.fields()[index]));
}

void csv_table::fail(std::size_t index, std::string_view problem) const {
    std::string name;
    if (index < header_.size()) {
        name = header_[index];
    } else if (const auto key = std::ranges::find(keys_, index + 1, &column_key::position); key != keys_.end()) {
        name = key->name;
    }
    throw read_error{{file(), line(), index + 1, std::move(name)}, problem};
}

}  // namespace vigil::record::detail
