#include <vigil/record/matches/json_text.hpp>

#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>

namespace vigil::record::detail {

void json_text::separate() {
    if (!json_.empty() && json_.back() != '{' && json_.back() != '[' && json_.back() != ':') json_ += ',';
}

void json_text::open(char bracket) {
    separate();
    json_ += bracket;
}

void json_text::close(char bracket) { json_ += bracket; }

void json_text::key(std::string_view name) {
    string(name);
    json_ += ':';
}

void json_text::null() { literal("null"); }

void json_text::literal(std::string_view number_or_boolean) {
    separate();
    json_ += number_or_boolean;
}

void json_text::string(std::string_view text) {
    std::string valid;  // JSON must be UTF-8, so any other bytes become U+FFFD
    if (std::ranges::any_of(text, [](unsigned char c) { return c > 0x7F; }))
        text = icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())}).toUTF8String(valid);
    open('"');
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < ' ') {
            json_ += fmt::format("\\u{:04x}", int{c});
        } else {
            if (c == '"' || c == '\\') json_ += '\\';
            json_ += c;
        }
    }
    close('"');
}

void json_text::time(timestamp instant) { string(vigil::detail::iso_time(instant)); }

}  // namespace vigil::record::detail
