#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <vigil/cli/report.hpp>
#include <vigil/inspect/html.hpp>
#include <vigil/inspect/why_not.hpp>
#include <vigil/testing/table.hpp>

namespace vigil::cli::detail {
namespace {

class buffered_stdout final : public record::sink::device {
public:
    void write(std::string_view bytes) override { fmt::print("{}", bytes); }
};

std::string statistics_table(const findings& found) {
    const auto row = [](const auto&... cells) { return testing::detail::table_row{fmt::to_string(cells)...}; };
    std::vector<testing::detail::table_row> rows{
        {"rule", "events", "attempts", "matches", "timed out", "forbidden", "pending", "keys", "bytes"}};
    for (std::size_t i = 0; i < found.at_end.size(); ++i) {
        const auto& [name, counts] = found.totals.rules[i];
        const rule_statistics& held = found.at_end[i];
        rows.push_back(row(name, counts.events, counts.attempts, counts.matches, counts.timed_out, counts.forbidden,
                           held.pending_attempts, held.live_keys, held.bytes));
    }
    return testing::detail::tabulate(rows);
}

std::string title_of(const options& chosen) {
    std::string title;
    for (const std::filesystem::path file : chosen.files)
        title += (title.empty() ? "" : ", ") + file.filename().string();
    return title.empty() ? "sample" : title;
}

}  // namespace

record::sink open_output(const options& chosen) {
    return chosen.output == "-" ? record::sink{std::make_unique<buffered_stdout>()} : record::sink::file(chosen.output);
}

void report(const findings& found, const options& chosen) {
    const bool is_for_machine = chosen.format == match_format::jsonl || chosen.format == match_format::csv;
    std::FILE* const out = is_for_machine && chosen.output == "-" ? stderr : stdout;

    if (found.late_events != 0) fmt::print(stderr, "late rows taken as of now: {}\n", found.late_events);
    for (const inspect::rule_story& rule : found.trace.rules) {
        const bool is_wanted = chosen.explain && (chosen.rule.empty() || chosen.rule == rule.name);
        if (is_wanted) fmt::print(out, "\n{}", inspect::why_not(rule, chosen.key));
    }
    if (chosen.stats) fmt::print(out, "\n{}", statistics_table(found));
    if (!chosen.html.empty())
        record::sink::file(chosen.html).write(inspect::html_timeline(found.trace, title_of(chosen)));
}

void blame_row(const error& problem, record::location row, const program& about) {
    const bool is_late = problem.kind() == error_kind::late_event;
    if (is_late || problem.kind() == error_kind::far_ahead) row.column = about.time_column;
    throw record::read_error{
        std::move(row), is_late ? "this time is before the last row's; use --sort or --late-as-now" : problem.what()};
}

}  // namespace vigil::cli::detail
