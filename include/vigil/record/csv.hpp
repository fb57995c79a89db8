// Reads a CSV file into structs, one row at a time. docs/reading.md is the manual.
#pragma once

#include <vigil/record/csv/table.hpp>
#include <vigil/record/described.hpp>
#include <vigil/record/table_reader.hpp>

#include <utility>

namespace vigil::record {

template <row_layout Layout>
[[nodiscard]] auto read_csv(source input, Layout layout, const csv_options& options = {}) {
    return table_reader<detail::csv_table, Layout>{std::move(input), std::move(layout), options};
}

// For a struct whose members have the names of the columns.
template <std::default_initializable Event>
[[nodiscard]] auto read_csv(source input, const csv_options& options = {}) {
    return read_csv(std::move(input), described<Event>(), options);
}

}  // namespace vigil::record
