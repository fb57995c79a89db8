#include <vigil/record/error.hpp>
#include <vigil/record/fix/table.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "message.hpp"

namespace vigil::record::detail {
namespace {

constexpr std::string_view whole_message = "a message that starts with 8=FIX";

// Where the first message on the line starts, or else where the line ends. `text` is followed by line feeds.
std::size_t find_opening(std::string_view text) {
    const char* at = text.data();
    while (!is_line_ending(*at) && (at[1] != '=' || std::string_view{at, fix_opening.size()} != fix_opening)) ++at;
    return static_cast<std::size_t>(at - text.data());
}

bool is_comment(std::string_view line) {
    line = trim(line);
    return line.starts_with('#') || line.starts_with("//");
}

// A message that has lost its start must not pass for a logger's remark.
bool is_fragment(std::string_view text) {
    return text.find('=') != std::string_view::npos &&
           (text.find('\x01') != std::string_view::npos || text.find("35=") != std::string_view::npos ||
            text.find("|10=") != std::string_view::npos);
}

std::string_view without_punctuation(std::string_view prefix) {
    return trim(prefix.substr(0, prefix.find_last_not_of(" \t:") + 1));
}

// What is wrong with the length or the checksum, which are those of the message with SOH between its fields.
std::optional<std::string> audit(std::string_view text) {
    std::optional<std::string> problem;
    std::string_view stated_length;
    std::size_t length = 0;
    unsigned sum = 0;
    split_fix_message(text, [&](std::size_t tag, std::string_view value) {
        if (tag != checksum_tag) {
            const std::string field = fmt::format("{}={}\x01", tag, value);
            for (const char byte : field) sum += static_cast<unsigned char>(byte);
            length = tag == body_length_tag ? 0 : length + field.size();
            if (tag == body_length_tag) stated_length = value;
        } else if (parse_number<std::size_t>(stated_length) != length) {
            problem = mismatch(fmt::format("the length (9) to be {}", length), stated_length);
        } else if (const std::string checksum = fmt::format("{:03}", sum % 256); value != checksum) {
            problem = mismatch("the checksum (10) to be " + checksum, value);
        }
    });
    return problem;
}

}  // namespace

fix_table::fix_table(source input, const fix_options& options, std::span<const column_request> requests)
    : keyed_row{input.name()}, input_{std::move(input), '\n'}, options_{options}, slot_of_tag_(1) {
    for (const auto& [key, numeric, accepts] : requests) {
        auto tag = key.position != 0 ? key.position : parse_number<std::size_t>(key.name);
        if (!tag) tag = tag_named(key.name);
        if (!tag || *tag > greatest_tag) {
            throw read_error{{file()},
                             fmt::format("expected the name of a common FIX field or a tag up to {}, as in "
                                         "column<&Order::id>(11), found {}",
                                         greatest_tag, excerpt(tag ? std::to_string(*tag) : key.name))};
        }
        slot_of_tag_.resize(std::max(slot_of_tag_.size(), *tag + 1));
        const std::size_t index = add_slot(*tag == prefix_tag ? "prefix" : fmt::format("tag {}", *tag));
        slot_of_tag_[*tag] = static_cast<std::uint16_t>(index + 1);
    }
}

bool fix_table::next() {
    while (!input_.unread().empty() || !input_.exhausted()) {
        const step taken = take_next();
        if (taken == step::message) return true;
        if (taken == step::needs_more_text) {
            check_size(input_.unread().size());
            input_.read_block();
        }
    }
    if (!has_messages_ && std::exchange(has_other_text_, false)) {
        throw read_error{{file()}, "expected FIX messages, which start with 8=FIX, but found none"};
    }
    return false;
}

fix_table::step fix_table::take_next() {
    const std::string_view text = input_.unread();
    if (text.starts_with('\n')) {
        input_.consume(1);
        ++next_line_;
        return step::other_text;
    }
    const std::size_t start = find_opening(text);
    const bool has_message = text.substr(start).starts_with('8') && !is_comment(text.substr(0, start));
    if (!has_message) return take_other_line(text);
    if (start != 0 && is_fragment(text.substr(0, start))) {
        input_.consume(start);
        throw read_error{{file(), next_line_}, mismatch(whole_message, text.substr(0, start))};
    }
    return take_message(text, start);
}

fix_table::step fix_table::take_message(std::string_view text, std::size_t start) {
    const std::span<slot> slots = start_row(next_line_);
    const auto keep = [slots, wanted = std::span{slot_of_tag_}, this](std::size_t tag, std::string_view value) {
        if (tag >= wanted.size() || wanted[tag] == 0) return;
        slot& kept = slots[wanted[tag] - 1U];
        if (kept.found == presence::absent || !options_.first_of_repeated) kept.fill(value);
    };
    if (slot_of_tag_[prefix_tag] != 0) keep(prefix_tag, without_punctuation(text.substr(0, start)));
    const fix_message message = split_fix_message(text.substr(start), keep);
    has_messages_ = true;

    const std::size_t end = start + message.text.size();
    if (message.expected != nullptr) return refuse_message(text, start, text.data() + end, message.expected);
    if (text.size() - end < message.separator.size() && !input_.exhausted()) return step::needs_more_text;
    check_size(end);
    input_.consume(end);
    next_line_ += message.line_feeds;

    if (options_.verify) {
        if (const auto problem = audit(text.substr(start))) throw read_error{{file(), line()}, *problem};
    }
    return step::message;
}

// Unless more text may mend it, passes over the message, up to the next one or the end of its line.
fix_table::step fix_table::refuse_message(std::string_view text, std::size_t start, const char* field,
                                          std::string_view expected) {
    const std::string_view rest{field, text.data() + text.size()};
    const std::string_view found = rest.substr(0, find_opening(rest));
    const bool is_first_field = field == text.data() + start;
    if ((is_first_field ? first_line_size(rest) : found.size()) == rest.size() && !input_.exhausted()) {
        return step::needs_more_text;
    }
    const std::size_t resume = start + 1 + find_opening(text.substr(start + 1));
    check_size(resume);
    input_.consume(resume);
    throw read_error{{file(), line()}, mismatch(expected, found)};
}

fix_table::step fix_table::take_other_line(std::string_view text) {
    const std::string_view other = text.substr(0, first_line_size(text));
    if (other.size() == text.size() && !other.ends_with('\n') && !input_.exhausted()) return step::needs_more_text;
    check_size(other.size());
    input_.consume(other.size());
    const std::size_t number = next_line_++;

    const std::string_view words = trim(other.substr(0, other.find_first_of("\r\n")));
    if (words.empty() || is_comment(words)) return step::other_text;
    if (is_fragment(words)) throw read_error{{file(), number}, mismatch(whole_message, words)};
    has_other_text_ = true;
    return step::other_text;
}

void fix_table::check_size(std::size_t bytes) {
    if (bytes <= options_.max_message_bytes) return;
    input_.abandon();
    has_other_text_ = false;
    throw read_error{{file(), next_line_},
                     fmt::format("expected a message of at most {} bytes (fix_options::max_message_bytes)",
                                 options_.max_message_bytes)};
}

}  // namespace vigil::record::detail
