#include <vigil/record/file_format.hpp>
#include <vigil/record/journal/blocks.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

#include "ascii.hpp"

namespace vigil::record {
namespace {

std::string extension_of(std::string name) {
    std::ranges::transform(name, name.begin(), detail::to_lower);
    const std::filesystem::path path{name};
    const bool is_compressed = path.extension() == ".gz" || path.extension() == ".zst";
    return (is_compressed ? path.stem() : path).extension().string();
}

}  // namespace

file_format detect_format(source& input) {
    const std::string_view start = input.peek_block();
    if (start.starts_with(detail::journal_magic.substr(0, 4))) return file_format::journal;

    const std::string extension = extension_of(input.name());
    if (extension == ".csv" || extension == ".tsv") return file_format::csv;
    if (extension == ".jsonl" || extension == ".ndjson") return file_format::jsonl;
    if (extension == ".fix") return file_format::fix;

    // A log's prefix may open with a bracket too, and JSON may hold a FIX message in a string.
    const std::string_view text = start.substr(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
    if (text.starts_with('{')) return file_format::jsonl;
    if (text.find("8=FIX") != std::string_view::npos) return file_format::fix;
    return text.starts_with('[') ? file_format::jsonl : file_format::csv;
}

}  // namespace vigil::record
