#include <vigil/record/matches/csv_cell.hpp>

#include <algorithm>

#include "../ascii.hpp"

namespace vigil::record::detail {
namespace {

// Such as MAR24, "Sept 2" and March-1.
bool looks_like_date(std::string_view text) {
    const std::string_view word{text.begin(), std::ranges::find_if_not(text, is_letter)};
    const auto abbreviates = [&](std::string_view month) {
        return equal_ignoring_case(word, month.substr(0, word.size()));
    };
    constexpr std::string_view months[] = {"january", "february", "march",     "april",   "may",      "june",
                                           "july",    "august",   "september", "october", "november", "december"};
    return word.size() >= 3 && std::ranges::any_of(text, is_digit) && std::ranges::any_of(months, abbreviates);
}

// A formula starts with = + - @ or a control character, and a number with a digit, a point, a bracket or a currency.
bool stays_text(std::string_view text) {
    const bool starts_with_word = text.empty() || (is_letter(text[0]) && static_cast<unsigned char>(text[0]) < 0x80);
    return starts_with_word && !equal_ignoring_case(trim(text), "true") && !equal_ignoring_case(trim(text), "false") &&
           !looks_like_date(text);
}

std::string quoted(std::string_view text, bool with_apostrophe) {
    std::string cell = with_apostrophe ? "\"'" : "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

}  // namespace

void csv_cell::null() {
    if (!json().empty()) json_text::null();
}

void csv_cell::string(std::string_view text) {
    if (!json().empty()) return json_text::string(text);
    plain_ = text;
    is_text_ = true;
}

void csv_cell::time(timestamp instant) {
    if (!json().empty()) return json_text::time(instant);
    plain_ = vigil::detail::iso_time(instant);
}

std::string csv_cell::spelled(bool protect) const {
    if (is_text_) return quoted(plain_, protect && !stays_text(plain_));
    if (json().starts_with('{') || json().starts_with('[')) return quoted(json(), false);
    return json().empty() ? plain_ : json();
}

}  // namespace vigil::record::detail
