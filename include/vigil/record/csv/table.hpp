// The data rows of a CSV file, with its delimiter, header and decimal mark worked out. Independent of the event type.
#pragma once

#include <vigil/record/column_key.hpp>
#include <vigil/record/csv/rows.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/format/format.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::record::detail {

class csv_table {
public:
    using options_type = csv_options;

    // Reads the start of the file, and throws if a requested column is not there.
    csv_table(source input, const csv_options& options, std::span<const column_request> requests);

    // The index in a row of each requested column.
    [[nodiscard]] std::span<const std::size_t> indexes() const { return indexes_; }

    // The lines above the first data row: titles, blank lines and the header.
    [[nodiscard]] std::span<const std::string> preamble() const { return preamble_; }

    // Empty if there is none.
    [[nodiscard]] std::span<const std::string> header() const { return header_; }

    // Moves to the next row that is not blank, or returns false at the end.
    [[nodiscard]] bool next() {
        while (rows_.next()) {
            if (!rows_.fields().front().empty() || !is_blank()) return true;
        }
        return false;
    }

    [[nodiscard]] std::size_t line() const { return rows_.line(); }
    [[nodiscard]] const std::string& file() const { return rows_.file(); }
    [[nodiscard]] std::size_t width() const { return rows_.fields().size(); }

    // `earlier` is the width of earlier rows of this row's type, or 0 if there were none.
    void require_width(std::size_t earlier) const {
        if (width() != earlier) [[unlikely]]
            check_new_width(earlier);
    }

    // Whether the value is there, and its text() can go to a format as it is.
    [[nodiscard]] bool is_plain(std::size_t index, bool numeric) const {
        return index < width() && (!numeric || point_is_decimal_);
    }
    [[nodiscard]] padded_view text(std::size_t index) const { return {rows_.fields()[index]}; }

    template <value_format Format>
    [[nodiscard]] [[gnu::noinline]] value_of<Format> read(std::size_t index, const Format& format) {
        if (index >= width()) fail(index, "expected " + std::string{format.expected("")} + ", but the row has ended");
        if (!numeric_format<Format> || point_is_decimal_ || !has_point(index)) {
            if (auto value = format.parse(rows_.fields()[index])) return *std::move(value);
        }
        if (auto value = format.parse(respell(index, numeric_format<Format>))) return *std::move(value);
        refuse(index, format.expected(rows_.fields()[index]));
    }

private:
    [[nodiscard]] bool has_point(std::size_t index) const;
    [[nodiscard]] bool is_blank() const;
    void check_new_width(std::size_t earlier) const;
    std::string_view respell(std::size_t index, bool numeric);
    [[noreturn]] void refuse(std::size_t index, std::string_view expected) const;
    [[noreturn]] void fail(std::size_t index, std::string_view problem) const;

    csv_rows rows_;
    std::vector<std::size_t> indexes_;
    std::vector<std::string> preamble_;
    std::vector<std::string> header_;  // empty if there is none
    std::vector<column_key> keys_;     // these name the columns when there is no header
    std::optional<char> decimal_mark_;
    bool point_is_decimal_ = true;
    std::string respelled_;
};

}  // namespace vigil::record::detail
