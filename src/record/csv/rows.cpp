#include <vigil/record/csv/rows.hpp>
#include <vigil/record/error.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace vigil::record {

using detail::csv_splitter;

csv_rows::csv_rows(source input, const csv_options& options)
    : input_{std::move(input), csv_splitter::padding},
      splitter_{options.delimiter.value_or(','), options.trim_spaces},
      max_row_bytes_{options.max_row_bytes} {
    if (options.delimiter == '"' || options.delimiter == '\n' || options.delimiter == '\r') {
        throw std::invalid_argument{"vigil::record: csv_options::delimiter cannot be a quote or a line ending"};
    }
}

bool csv_rows::next_with_care() {
    for (; !input_.unread().empty() || !input_.exhausted(); input_.read_block()) {
        const auto row = splitter_.split(input_.unread(), input_.exhausted());
        if ((row.bytes != 0 ? row.bytes : input_.unread().size()) > max_row_bytes_) {
            input_.abandon();
            throw read_error{{file(), next_line_},
                             fmt::format("expected a row of at most {} bytes: look for a quote that is not closed, "
                                         "or raise csv_options::max_row_bytes",
                                         max_row_bytes_)};
        }
        if (row.bytes == 0) continue;

        consume(row);
        if (row.problem != nullptr) throw read_error{{file(), line_, fields().size() + 1}, row.problem};
        return true;
    }
    return false;
}

std::string_view csv_rows::skip_line() {
    const std::string_view skipped = input_.unread().substr(0, detail::first_line_size(input_.unread()));
    consume({.bytes = skipped.size()});
    return skipped.substr(0, skipped.find_first_of("\r\n"));
}

}  // namespace vigil::record
