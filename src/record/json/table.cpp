#include <vigil/record/error.hpp>
#include <vigil/record/json/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "picker.hpp"
#include "template.hpp"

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

const char* expected_instead_of(std::string_view line, simdjson::error_code error) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    if (error == simdjson::UTF8_ERROR) return "UTF-8, or a source::file with the encoding";
    if (has("\r")) return "lines that end with LF or CRLF, not with CR alone";
    if (has("NaN") || has("Infinity")) return "JSON, which has null in place of NaN and Infinity";
    return "one whole JSON object or array on the line";
}

}  // namespace

json_table::json_table(source input, const json_options& options, std::span<const column_request> requests)
    : keyed_row{input.name()}, input_{std::move(input), '\0'}, options_{options} {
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
    if (take_familiar_line()) return true;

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
        text = text.substr(0, text.find_last_not_of("\r\n") + 1);
        throw read_error{{file(), line()}, mismatch(expected_instead_of(text, error.error()), text)};
    }
    learn(text, slots);
    return true;
}

bool json_table::take_familiar_line() {
    for (auto form = templates_.begin(); form != templates_.end(); ++form) {
        const std::size_t size = form->match(input_.unread(), start_row(lines_taken_ + 1));
        if (size == 0 || size > options_.max_line_bytes) continue;
        if (form != templates_.begin()) std::iter_swap(form, form - 1);  // common forms rise to the front
        input_.consume(size);
        ++lines_taken_;
        return true;
    }
    return false;
}

// Rationed, so that a file whose lines are all different loses little by it.
void json_table::learn(std::string_view text, std::span<const slot> slots) {
    constexpr std::size_t most_templates = 8;
    constexpr std::size_t longest_line = 4096;
    constexpr std::size_t lines_per_study = 64;
    if (text.size() > longest_line || lines_studied_ > most_templates + lines_taken_ / lines_per_study) return;
    ++lines_studied_;

    auto form = json_template::learn(text, slots);
    if (!form || std::ranges::find(templates_, *form) != templates_.end()) return;  // known, but cut by a block
    if (templates_.size() == most_templates) templates_.pop_back();
    templates_.push_back(*std::move(form));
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
