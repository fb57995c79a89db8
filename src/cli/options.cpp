#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <map>
#include <system_error>
#include <vigil/cli/options.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/format/times.hpp>

namespace vigil::cli::detail {
namespace {

constexpr int failed = 1;
constexpr int misused = 2;

testing::time_bound parse_time(const std::string& option, const std::string& text) {
    const record::date_time format;
    if (const auto time = format.parse("1970-01-01 " + text)) return testing::time_of_day{time->time_since_epoch()};
    if (const auto time = format.parse(text)) return *time;
    throw CLI::ValidationError{option, record::detail::mismatch("a time such as 09:30 or 2024-03-20T09:30:00Z", text)};
}

void add_input_options(CLI::App& app, options& chosen) {
    app.option_defaults()->group("Input");
    const auto add_time = [&](const std::string& name, std::optional<testing::time_bound>& bound, const char* help) {
        const auto store = [name, &bound](const std::string& text) { bound = parse_time(name, text); };
        app.add_option_function<std::string>(name, store, help)->option_text("TIME");
    };
    add_time("--from", chosen.replay.from, "Skip earlier events. A date and time, or a time on the first day; in UTC");
    add_time("--to", chosen.replay.to, "Stop at this time");
    app.add_option("--speed", chosen.replay.speed, "Play at this multiple of real time")->option_text("N");
    auto* sort = app.add_flag("--sort", chosen.sort, "Sort each file by time, in memory");
    app.add_flag("--late-as-now", chosen.late_as_now, "Take a row whose time steps back as of now")->excludes(sort);
}

void add_output_options(CLI::App& app, options& chosen) {
    static const std::map<std::string, match_format> formats{{"none", match_format::none},
                                                             {"text", match_format::text},
                                                             {"jsonl", match_format::jsonl},
                                                             {"csv", match_format::csv}};
    app.option_defaults()->group("Matches");
    app.add_option("-o,--output", chosen.output, "Write them to this file")->option_text("FILE");
    const auto store = [&chosen](const std::string& name) { chosen.format = formats.at(name); };
    app.add_option_function<std::string>("--format", store, "text, jsonl, csv or none; by default, as FILE ends")
        ->check(CLI::IsMember{formats})
        ->option_text("NAME");
}

void add_insight_options(CLI::App& app, options& chosen, const std::vector<std::string>& rule_names) {
    app.option_defaults()->group("Insight");
    auto* explain =
        app.add_flag("--explain", chosen.explain, "Tell what became of the attempts, and what nearly fitted");
    app.add_option("--rule", chosen.rule, "Explain only this rule")->check(CLI::IsMember{rule_names})->needs(explain);
    app.add_option("--key", chosen.key, "Explain only this key")->needs(explain);
    app.add_option("--html", chosen.html, "Write a timeline of the run as one web page")->option_text("FILE");
    app.add_flag("--stats", chosen.stats, "Print each rule's counters");
    app.add_flag("--describe", chosen.describe, "Print the rules and their indexes, and exit");
    app.add_flag("--graph", chosen.graph, "Print the rules for Graphviz, and exit");
}

match_format default_format(const options& chosen, const program& about, bool has_output) {
    if (chosen.output.ends_with(".csv")) return match_format::csv;
    if (chosen.output.ends_with(".jsonl")) return match_format::jsonl;
    return has_output || about.prints_matches ? match_format::text : match_format::none;
}

void check_files(const options& chosen, const program& about) {
    if (chosen.files.empty() && !about.sample && !chosen.describe && !chosen.graph) throw CLI::RequiredError{"A file"};
    for (const std::string& input : chosen.files) {
        for (const std::string& output : {chosen.output, chosen.html}) {
            std::error_code absent;
            if (std::filesystem::equivalent(input, output, absent)) {
                throw CLI::ValidationError{output, "this is an input, and would be overwritten"};
            }
        }
    }
}

// Or the exit status, if there is nothing more to do.
std::variant<options, int> parse(int argc, const char* const* argv, const program& about,
                                 const std::vector<std::string>& rule_names) {
    options chosen;
    CLI::App app{about.description};
    app.add_option("files", chosen.files, "Recordings, merged by time; - is standard input")->option_text("...");
    add_input_options(app, chosen);
    add_output_options(app, chosen);
    add_insight_options(app, chosen, rule_names);
    try {
        app.parse(argc, argv);
        check_files(chosen, about);
    } catch (const CLI::ParseError& problem) {
        return app.exit(problem) == 0 ? 0 : misused;
    }
    if (app.count("--format") == 0) chosen.format = default_format(chosen, about, app.count("--output") != 0);
    // Lines that scroll past would tear the bar. The rules' callbacks may print some, even with no matches written.
    if (chosen.output == "-" && isatty(STDOUT_FILENO) != 0) chosen.replay.progress = nullptr;
    return chosen;
}

}  // namespace

int with_options(int argc, const char* const* argv, const program& about, const std::vector<std::string>& rule_names,
                 const std::function<void(const options&)>& body) {
    const auto parsed = parse(argc, argv, about, rule_names);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    const auto& chosen = std::get<options>(parsed);
    if (chosen.replay.speed) std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a paced match is due now, in a pipe too
    try {
        body(chosen);
        if (std::fflush(stdout) != 0) throw std::system_error{errno, std::generic_category(), "standard output"};
        return 0;
    } catch (const std::exception& problem) {
        std::fflush(stdout);
        fmt::print(stderr, "{}\n", problem.what());
        return failed;
    }
}

}  // namespace vigil::cli::detail
