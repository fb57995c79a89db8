// The command line, parsed. CLI11 stays in the library, out of the user's build.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include <vigil/cli/program.hpp>
#include <vigil/testing/replay.hpp>

namespace vigil::cli::detail {

enum class match_format { none, text, jsonl, csv };

struct options {
    std::vector<std::string> files;
    bool sort = false;
    bool late_as_now = false;
    testing::replay_options replay;

    match_format format = match_format::text;
    std::string output = "-";

    bool explain = false;
    std::string rule;  // these two narrow the explanation, unless empty
    std::string key;
    std::string html;
    bool stats = false;
    bool describe = false;
    bool graph = false;

    [[nodiscard]] bool needs_trace() const { return explain || !html.empty(); }
};

// Parses the arguments and calls `body`. Returns the exit status: 2 for bad arguments, and 1 if `body` throws.
int with_options(int argc, const char* const* argv, const program& about, const std::vector<std::string>& rule_names,
                 const std::function<void(const options&)>& body);

}  // namespace vigil::cli::detail
