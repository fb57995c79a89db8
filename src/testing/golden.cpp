#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vigil/record/sink.hpp>
#include <vigil/testing/golden.hpp>

#include "difference.hpp"
#include "text.hpp"

namespace vigil::testing {
namespace {

constexpr const char* update_switch = "VIGIL_UPDATE_GOLDEN";

using lines = std::vector<std::string_view>;

struct marked_line {
    char mark;
    std::size_t number;
    std::string_view text;
};

std::vector<marked_line> marked(char mark, const lines& all) {
    std::vector<marked_line> result;
    for (const std::string_view text : all) result.push_back({mark, result.size() + 1, text});
    return result;
}

std::string difference(const lines& expected, const lines& actual) {
    const auto before = marked('-', expected);
    const auto after = marked('+', actual);
    const auto went = detail::unpaired(before, after, &marked_line::text);
    const auto came = detail::unpaired(after, before, &marked_line::text);
    std::vector<marked_line> changes(went.size() + came.size());
    std::ranges::merge(went, came, changes.begin(), {}, &marked_line::number, &marked_line::number);

    std::string report;
    if (changes.empty()) {
        const auto [was, is] = std::ranges::mismatch(before, after, {}, &marked_line::text, &marked_line::text);
        changes = {*was, *is};
        report = "the same lines come in another order, from here:\n";
    }
    for (const auto& [mark, number, text] : changes) report += fmt::format("{} line {}: {}\n", mark, number, text);
    return detail::first_lines(report, 40, "");
}

}  // namespace

golden_mode golden_mode_from_environment() {
    const char* value = std::getenv(update_switch);
    return value != nullptr && std::string_view{value} == "1" ? golden_mode::update : golden_mode::check;
}

verdict agrees_with_golden(std::string_view text, const std::filesystem::path& file, golden_mode mode) {
    if (mode == golden_mode::update) {
        if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path());
        record::sink::file(file).write(text);
        return {true, fmt::format("{} was updated", file.string())};
    }

    const std::ifstream stream{file, std::ios::binary};
    if (!stream) {
        return {false, fmt::format("{} cannot be read; to create it, run with {}=1\n", file.string(), update_switch)};
    }
    std::ostringstream contents;
    contents << stream.rdbuf();
    const lines expected = detail::lines_of(contents.view());
    const lines actual = detail::lines_of(text);
    if (expected == actual) return {true, fmt::format("agrees with {}", file.string())};
    return {false, fmt::format("{} (-) differs from this run (+); to accept the run, repeat it with {}=1\n{}",
                               file.string(), update_switch, difference(expected, actual))};
}

}  // namespace vigil::testing
