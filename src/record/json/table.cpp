#include <vigil/record/error.hpp>
#include <vigil/record/json/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "picker.hpp"

namespace vigil::record::detail {
namespace {

static_assert(input_buffer::padding_size >= simdjson::SIMDJSON_PADDING);

// simdjson skips what is not wanted without a limit on its depth.
bool is_deeper_than(std::size_t limit, std::string_view json) {
    if (json.size() <= 2 * limit) return false;
    std::size_t depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < json.size() && depth <= limit; ++i) {
        const char c = json[i];
        if (c == '\\') ++i;
        if (c == '"') in_string = !in_string;
        if (!in_string && (c == '[' || c == '{')) ++depth;
        if (!in_string && (c == ']' || c == '}') && depth > 0) --depth;
    }
    return depth > limit;
}

}  // namespace

json_table::json_table(source input, const json_options& options, std::span<const column_request> requests)
    : keyed_row{input.name()}, input_{std::move(input), ' '}, options_{options} {
    json_path wanted;
    for (const auto& [key, numeric, accepts] : requests) {
        wanted.add(key, add_slot(key.name.empty() ? fmt::format("element {}", key.position) : key.name));
    }
    picker_ = std::make_unique<json_picker>(std::move(wanted));
}

json_table::json_table(json_table&&) noexcept = default;
json_table& json_table::operator=(json_table&&) noexcept = default;
json_table::~json_table() = default;

bool json_table::next() {
    std::string_view text;
    do {
        text = take_line();
        if (text.empty()) return false;
    } while (std::ranges::all_of(text, [](char c) { return is_space(c) || is_line_ending(c); }));

    const auto slots = start_row(lines_taken_);
    if (is_deeper_than(options_.max_depth, text)) {
        throw read_error{
            {file(), line()},
            fmt::format("expected at most {} levels of nesting (json_options::max_depth)", options_.max_depth)};
    }
    try {
        picker_->pick(text, slots);
    } catch (const simdjson::simdjson_error& error) {
        const char* expected = error.error() == simdjson::UTF8_ERROR ? "UTF-8, or a source::file with the encoding"
                                                                     : "one whole JSON object or array on the line";
        throw read_error{{file(), line()}, mismatch(expected, text.substr(0, text.find_last_not_of("\r\n") + 1))};
    }
    return true;
}

// With its ending, so empty only at the end of the file.
std::string_view json_table::take_line() {
    for (;; input_.read_block()) {
        const std::string_view text = input_.unread();
        const std::size_t line_feed = text.find('\n');
        const std::size_t size = line_feed == std::string_view::npos ? text.size() : line_feed + 1;
        if (size > options_.max_line_bytes) {
            input_.abandon();
            throw read_error{{file(), lines_taken_ + 1},
                             fmt::format("expected a line of at most {} bytes (json_options::max_line_bytes)",
                                         options_.max_line_bytes)};
        }
        if (line_feed == std::string_view::npos && !input_.exhausted()) continue;
        input_.consume(size);
        ++lines_taken_;
        return text.substr(0, size);
    }
}

}  // namespace vigil::record::detail
