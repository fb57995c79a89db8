#include <vigil/record/csv/rows.hpp>
#include <vigil/record/error.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace vigil::record {

using detail::csv_splitter;

csv_rows::csv_rows(source input, const csv_options& options)
    : input_{std::move(input)},
      splitter_{options.delimiter.value_or(','), options.trim_spaces},
      max_row_bytes_{options.max_row_bytes},
      buffer_(csv_splitter::padding_size, csv_splitter::padding),
      unread_{buffer_.data(), buffer_.data()} {
    if (options.delimiter == '"' || options.delimiter == '\n' || options.delimiter == '\r') {
        throw std::invalid_argument{"vigil::record: csv_options::delimiter cannot be a quote or a line ending"};
    }
}

bool csv_rows::next_with_care() {
    for (; !unread_.empty() || !exhausted_; read_block()) {
        const auto row = splitter_.split(unread_, exhausted_);
        if ((row.bytes != 0 ? row.bytes : unread_.size()) > max_row_bytes_) {
            abandon();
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

void csv_rows::read_block() {
    std::string_view block;
    try {
        block = input_.next_block();
    } catch (const read_error&) {
        abandon();  // or the stump of a row would be read as a whole one
        throw;
    }
    exhausted_ = block.empty();

    buffer_.erase(buffer_.begin(), buffer_.begin() + (unread_.data() - buffer_.data()));
    buffer_.resize(unread_.size());
    buffer_.insert(buffer_.end(), block.begin(), block.end());
    buffer_.insert(buffer_.end(), csv_splitter::padding_size, csv_splitter::padding);
    unread_ = {buffer_.data(), buffer_.size() - csv_splitter::padding_size};
}

void csv_rows::abandon() {
    unread_.remove_prefix(unread_.size());
    exhausted_ = true;
}

std::string_view csv_rows::peek(std::size_t bytes) {
    while (unread_.size() < bytes && !exhausted_) read_block();
    return unread_;
}

std::string_view csv_rows::skip_line() {
    const std::string_view skipped = unread_.substr(0, detail::first_line_size(unread_));
    consume({.bytes = skipped.size()});
    return skipped.substr(0, skipped.find_first_of("\r\n"));
}

}  // namespace vigil::record
