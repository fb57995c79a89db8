#include <vigil/record/csv/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "../ascii.hpp"
#include "heading.hpp"
#include "sample.hpp"
#include "spelling.hpp"

namespace vigil::record {
namespace {

constexpr std::size_t sample_bytes = 64 * 1024;

// The first number that settles it, among the columns that are read as numbers.
std::optional<char> find_decimal_mark(const detail::sample& start, const detail::heading& heading,
                                      detail::request_list requests) {
    for (const detail::sample_row& row : start.rows) {
        for (std::size_t i = 0; i < requests.size() && row.line >= heading.first_data_line; ++i) {
            const std::size_t index = heading.indexes[i];
            if (!requests[i].numeric || index >= row.fields.size()) continue;
            if (const auto mark = detail::implied_decimal_mark(detail::trim(row.fields[index]))) return mark;
        }
    }
    return std::nullopt;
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

    std::string_view text = rows_.peek(sample_bytes);
    if (text.substr(0, detail::first_line_size(text)).find('\0') != std::string_view::npos) {
        throw read_error{{file(), 1}, "expected CSV, found binary data, or UTF-16 with no byte-order mark"};
    }
    detail::sample start = detail::take_sample(text, rows_.exhausted_, options, requests);
    if (start.rows.size() < 2 && !rows_.exhausted_) {  // rows so long that the sample has no room for them
        text = rows_.peek(options.max_row_bytes + 1);
        start = detail::take_sample(text, rows_.exhausted_, options, requests);
    }
    rows_.splitter_ = {start.delimiter, options.trim_spaces};
    if (start.rows.empty() && next()) {  // next() throws if the first row is past the limit
        throw read_error{{file(), line()}, "expected the first row nearer to the start of the file"};
    }

    detail::heading heading = detail::find_heading(file(), start, requests, options.header);
    while (rows_.next_line_ < heading.first_data_line) preamble_.emplace_back(rows_.skip_line());

    // Semicolons are the habit of countries where 1.234 is over a thousand, so there a point needs evidence.
    if (!decimal_mark_) decimal_mark_ = find_decimal_mark(start, heading, requests);
    point_is_decimal_ = decimal_mark_ ? decimal_mark_ == '.' : start.delimiter != ';';

    header_ = std::move(heading.header);
    indexes_ = std::move(heading.indexes);
    for (const column_request& request : requests) keys_.push_back(request.key);
}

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
    const std::string_view text = detail::trim(rows_.fields()[index]);
    if (!numeric) return text;

    auto plain = detail::plain_number(text, decimal_mark_.value_or('.'));
    if (!decimal_mark_) {
        auto with_comma = detail::plain_number(text, ',');
        if (plain && with_comma && plain != with_comma) {
            fail(index, fmt::format("{} could be {} or {}: set csv_options::decimal_mark to '.' or ','", excerpt(text),
                                    *plain, *with_comma));
        }
        if (!plain && !point_is_decimal_) plain = std::move(with_comma);
    }
    if (plain) return respelled_ = *std::move(plain);
    if (detail::implied_decimal_mark(text)) {
        fail(index, fmt::format("expected a number whose decimal mark is '{}' (csv_options::decimal_mark), found {}",
                                decimal_mark_.value_or('.'), excerpt(text)));
    }
    return text;
}

void csv_table::refuse(std::size_t index, std::string_view expected) const {
    const std::string_view found = rows_.fields()[index];
    fail(index, fmt::format("expected {}, found {}", expected, found.empty() ? "nothing" : excerpt(found)));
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

}  // namespace vigil::record
