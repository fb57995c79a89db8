// The rows of a CSV file as text, with nothing skipped and nothing guessed.
#pragma once

#include <vigil/record/csv/options.hpp>
#include <vigil/record/csv/splitter.hpp>
#include <vigil/record/source.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace vigil::record {

namespace detail {
class csv_table;
}

class csv_rows {
public:
    // Of the options, `header` and `decimal_mark` do not apply, and an unset delimiter is a comma.
    explicit csv_rows(source input, const csv_options& options = {});

    // Moves to the next row, or returns false at the end. A blank line is a row of one empty field.
    [[nodiscard]] bool next() {
        const auto row = splitter_.split(input_.unread(), input_.exhausted());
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
    friend class detail::csv_table;

    std::string_view skip_line();
    bool next_with_care();

    void consume(const detail::csv_splitter::outcome& row) {
        input_.consume(row.bytes);
        line_ = next_line_;
        next_line_ += row.lines;
    }

    detail::input_buffer input_;
    detail::csv_splitter splitter_;
    std::size_t max_row_bytes_;
    std::size_t line_ = 0;
    std::size_t next_line_ = 1;
};

}  // namespace vigil::record
