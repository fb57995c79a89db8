// Reads a log of FIX tag=value messages into structs, one message at a time. docs/reading.md is the manual.
#pragma once

#include <vigil/record/described.hpp>
#include <vigil/record/fix/table.hpp>
#include <vigil/record/table_reader.hpp>

#include <utility>

namespace vigil::record {

template <row_layout Layout>
[[nodiscard]] auto read_fix(source input, Layout layout, const fix_options& options = {}) {
    return table_reader<detail::fix_table, Layout>{std::move(input), std::move(layout), options};
}

// For a struct whose members have the names of common FIX fields, such as cl_ord_id.
template <std::default_initializable Event>
[[nodiscard]] auto read_fix(source input, const fix_options& options = {}) {
    return read_fix(std::move(input), described<Event>(), options);
}

}  // namespace vigil::record
