// The grammar of one FIX message. It ends at tag 10, whatever tag 9 says, since logs are often edited.
#pragma once

#include <vigil/record/format/numbers.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "../ascii.hpp"
#include "../byte_masks.hpp"
#include "dictionary.hpp"

namespace vigil::record::detail {

inline constexpr std::string_view fix_opening = "8=FIX";

struct fix_message {
    std::string_view text{};       // from "8=" to the end of the checksum's field, or to the field with the problem
    std::string_view separator{};  // whatever follows the version: SOH, "|", "^A", " | " and so on
    const char* expected = nullptr;
    std::size_t line_feeds = 0;  // within data fields
};

// `text` starts with fix_opening, and is followed in memory by a block of line feeds.
inline std::string_view find_separator(std::string_view text) {
    const char* start = text.data() + fix_opening.size();
    while (is_digit(*start) || *start == '.' || (*start >= 'A' && *start <= 'Z')) ++start;
    const char* end = start;
    while (!is_digit(*end) && !is_line_ending(*end) && end < start + 8) ++end;
    return {start, end};
}

// Calls visit(tag, value) for each field of the message at the front of `text`, which is padded as above.
fix_message split_fix_message(std::string_view text, auto visit) {
    const std::string_view separator = find_separator(text);
    const char* const text_end = text.data() + text.size();
    const char* field = text.data();
    std::size_t line_feeds = 0;
    const auto until = [&](const char* end, const char* expected) {
        return fix_message{{text.data(), end}, separator, expected, line_feeds};
    };
    const auto is_separator = [&](const char* at) {
        return *at == separator[0] && (separator.size() == 1 || std::string_view{at, text_end}.starts_with(separator));
    };
    const auto find_end = [first = static_cast<signed char>(*separator.data())](const char* at) {
        return find_first(at, [first](auto c) { return (c == first) | (c == '\n'); });
    };
    if (separator.empty()) return until(field, "a separator after the version");

    std::size_t previous_tag = 0;
    std::string_view previous_value;
    for (;;) {
        std::size_t tag = 0;
        const char* value = field;
        for (; is_digit(*value) && tag <= greatest_tag; ++value)
            tag = 10 * tag + static_cast<std::size_t>(*value - '0');
        if (*value++ != '=' || tag == 0) [[unlikely]] {
            return until(field, is_line_ending(*field) ? "the message to end with its checksum (10)" : "tag=value");
        }

        if (tag == checksum_tag) [[unlikely]] {
            const char* end = std::find_if_not(value, value + 3, is_digit);
            visit(tag, std::string_view{value, end});
            return until(is_separator(end) ? end + separator.size() : end, nullptr);
        }
        // A second length means that a message was cut short and another began.
        if (tag == body_length_tag && previous_tag != 8) [[unlikely]] {
            return until(field, "the message to end before the next one's length (9)");
        }

        const char* end = find_end(field);
        if (length_tag_of(tag) == previous_tag && previous_tag != 0) [[unlikely]] {
            const auto length = parse_number<std::size_t>(previous_value);
            if (!length || *length >= static_cast<std::size_t>(text_end - value) || !is_separator(value + *length)) {
                const bool is_cut = length && *length >= static_cast<std::size_t>(text_end - value);
                return until(is_cut ? text_end : field, "data of the length that the field before it gives");
            }
            end = value + *length;
            line_feeds += static_cast<std::size_t>(std::count(value, end, '\n'));
        }
        if (end < value) [[unlikely]]
            return until(field, "tag=value");
        while (!is_separator(end)) [[unlikely]] {
            if (*end == '\n') return until(field, "the message to end with its checksum (10)");
            end = find_end(end + 1);
        }

        previous_tag = tag;
        previous_value = {value, end};
        visit(tag, previous_value);
        field = end + separator.size();
    }
}

}  // namespace vigil::record::detail
