// Where a run is told of, and all that is told apart from its matches.
#pragma once

#include <cstdint>
#include <vector>
#include <vigil/cli/options.hpp>
#include <vigil/core/error.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/inspect/trace.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/sink.hpp>

namespace vigil::cli::detail {

struct findings {
    summary totals;
    inspect::trace trace{};
    std::vector<rule_statistics> at_end{};
    std::uint64_t late_events = 0;
};

// Standard output goes through stdio, so that matches keep their place among whatever the rules' callbacks print.
[[nodiscard]] record::sink open_output(const options& chosen);

void report(const findings& found, const options& chosen);

// Throws an engine's error as one of the row that caused it.
[[noreturn]] void blame_row(const error& problem, record::location row, const program& about);

}  // namespace vigil::cli::detail
