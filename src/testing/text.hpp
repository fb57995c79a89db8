// Shared by the reports: lines, and how many of them a person will read.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/testing/alert.hpp>

namespace vigil::testing::detail {

// Without their endings, which may be CRLF.
inline std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::string_view& line = lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return lines;
}

// The first `most` lines, each after `margin`, and then a count of the rest.
inline std::string first_lines(std::string_view text, std::size_t most, std::string_view margin) {
    const auto lines = lines_of(text);
    std::string shown;
    for (std::size_t i = 0; i < std::min(most, lines.size()); ++i) shown += fmt::format("{}{}\n", margin, lines[i]);
    if (lines.size() > most) shown += fmt::format("{}... and {} more\n", margin, lines.size() - most);
    return shown;
}

inline std::string one_to_a_line(const std::vector<alert>& alerts) {
    std::string text;
    for (const alert& each : alerts) (text += each.text) += '\n';
    return text;
}

}  // namespace vigil::testing::detail
