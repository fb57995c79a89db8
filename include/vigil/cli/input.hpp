// The files of a command line, as one stream of events.
#pragma once

#include <concepts>
#include <utility>
#include <vector>
#include <vigil/cli/options.hpp>
#include <vigil/record/merge.hpp>
#include <vigil/record/open.hpp>
#include <vigil/record/sort.hpp>

namespace vigil::cli {

// Turns one file into a reader.
template <class Open>
concept opener = std::invocable<const Open&, record::source> &&
                 record::event_reader<std::invoke_result_t<const Open&, record::source>>;

// The opener of described events, from a file in any format that record::open_recording reads.
template <class... Events>
inline constexpr auto events = [](record::source file) { return record::open_recording<Events...>(std::move(file)); };

namespace detail {

template <opener Open>
auto open_input(const Open& open, const options& chosen, const program& about) {
    using reader = record::any_reader<typename std::invoke_result_t<const Open&, record::source>::event_type>;
    std::vector<reader> readers;
    const auto add = [&](record::source file) {
        reader opened{open(std::move(file))};
        readers.push_back(chosen.sort ? reader{record::sorted_by_time(std::move(opened))} : std::move(opened));
    };
    for (const std::string& file : chosen.files) add(record::source::file(file));
    if (readers.empty()) add(about.sample());
    if (readers.size() == 1) return std::move(readers.front());
    return reader{record::merge_by_time(std::move(readers), record::out_of_order::keep)};  // the engine judges order
}

}  // namespace detail
}  // namespace vigil::cli
