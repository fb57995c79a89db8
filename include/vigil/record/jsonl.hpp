// Reads a JSON Lines file into structs, one line at a time. docs/reading.md is the manual.
#pragma once

#include <vigil/record/described.hpp>
#include <vigil/record/json/table.hpp>
#include <vigil/record/table_reader.hpp>

#include <utility>

namespace vigil::record {

template <row_layout Layout>
[[nodiscard]] auto read_jsonl(source input, Layout layout, const json_options& options = {}) {
    return table_reader<detail::json_table, Layout>{std::move(input), std::move(layout), options};
}

// For a struct whose members have the names of the fields.
template <std::default_initializable Event>
[[nodiscard]] auto read_jsonl(source input, const json_options& options = {}) {
    return read_jsonl(std::move(input), described<Event>(), options);
}

}  // namespace vigil::record
