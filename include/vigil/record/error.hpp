// What every reader throws.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace vigil::record {

// A place in a recording. Lines and columns count from 1, and 0 stands for the whole file or the whole line.
struct location {
    std::string file{};
    std::size_t line = 0;
    std::size_t column = 0;     // counts fields, as a spreadsheet does
    std::string column_name{};  // or the path in JSON, or the tag in FIX; may be empty
};

// what() reads `trades.csv: line 7, column 3 (price): expected a number, found "n/a"`.
class read_error : public std::runtime_error {
public:
    read_error(location where, std::string_view problem);

    [[nodiscard]] const location& where() const noexcept { return where_; }

private:
    location where_;
};

// Text from a file, made fit for a message: quoted, shortened, and with control characters escaped.
[[nodiscard]] std::string excerpt(std::string_view text);

namespace detail {

// `expected a number, found "n/a"`
[[nodiscard]] std::string mismatch(std::string_view expected, std::string_view found);

}  // namespace detail
}  // namespace vigil::record
