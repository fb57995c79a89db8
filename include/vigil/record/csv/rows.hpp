// The rows of a CSV file as text, with nothing skipped and nothing guessed.
#pragma once

#include <vigil/record/csv/options.hpp>
#include <vigil/record/csv/splitter.hpp>
#include <vigil/record/source.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::record {

class csv_rows {
public:
    // Of the options, `header` and `decimal_mark` do not apply, and an unset delimiter is a comma.
    explicit csv_rows(source input, const csv_options& options = {});

    // Moves to the next row, or returns false at the end. A blank line is a row of one empty field.
    [[nodiscard]] bool next() {
        const auto row = splitter_.split(unread_, exhausted_);
        if (row.bytes == 0 || row.bytes > max_row_bytes_ || row.problem != nullptr) [[unlikely]] {
            return next_with_care();
        }
        consume(row);
        return true;
    }

    // Valid until the next row.
    [[nodiscard]] std::span<const std::string_view> fields() const { return splitter_.fields(); }

    // The line on which the row starts.
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] const std::string& file() const { return input_.name(); }

private:
    friend class csv_table;

    // At least this much of the unread text, if there is as much, followed by the splitter's padding.
    std::string_view peek(std::size_t bytes);
    std::string_view skip_line();

    bool next_with_care();
    void read_block();
    void abandon();

    void consume(const detail::csv_splitter::outcome& row) {
        unread_.remove_prefix(row.bytes);
        line_ = next_line_;
        next_line_ += row.lines;
    }

    source input_;
    detail::csv_splitter splitter_;
    std::size_t max_row_bytes_;
    std::vector<char> buffer_;  // ends with the unread text and then the padding
    std::string_view unread_;
    bool exhausted_ = false;
    std::size_t line_ = 0;
    std::size_t next_line_ = 1;
};

}  // namespace vigil::record
