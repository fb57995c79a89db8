// Opens a recording of any format.
#pragma once

#include <vigil/record/any_reader.hpp>
#include <vigil/record/csv.hpp>
#include <vigil/record/file_format.hpp>
#include <vigil/record/fix.hpp>
#include <vigil/record/journal/reader.hpp>
#include <vigil/record/jsonl.hpp>

#include <optional>
#include <utility>

namespace vigil::record {

struct open_options {
    std::optional<file_format> format{};  // unset: detect_format()
    csv_options csv{};
    json_options json{};
    fix_options fix{};
    journal_options journal{};
};

// A range of std::variant<Events..., clock_advance>.
template <class... Events>
using recording = any_reader<entry_of<Events...>>;

// The layout is for the text formats; a journal states its own.
template <std::default_initializable... Events, row_layout Layout>
[[nodiscard]] recording<Events...> open_recording(source input, Layout layout, const open_options& options = {}) {
    const file_format format = options.format ? *options.format : detect_format(input);
    if (format == file_format::csv) return read_csv(std::move(input), std::move(layout), options.csv);
    if (format == file_format::jsonl) return read_jsonl(std::move(input), std::move(layout), options.json);
    if (format == file_format::fix) return read_fix(std::move(input), std::move(layout), options.fix);
    if constexpr ((detail::reflected<Events> && ...)) {
        return read_journal<Events...>(std::move(input), options.journal);
    } else {
        throw read_error{{input.name()}, "this is a journal, and reading one needs event types that are described"};
    }
}

// Members are read by name. Where there are several types, a column "type" holds the name of each row's.
template <std::default_initializable... Events>
[[nodiscard]] recording<Events...> open_recording(source input, const open_options& options = {}) {
    if constexpr (sizeof...(Events) == 1) {
        return open_recording<Events...>(std::move(input), described<Events...>(), options);
    } else {
        auto layout = one_of("type", when(detail::name_of<Events>(), described<Events>())...);
        return open_recording<Events...>(std::move(input), std::move(layout), options);
    }
}

}  // namespace vigil::record
