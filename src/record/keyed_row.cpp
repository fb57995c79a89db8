#include <vigil/record/error.hpp>
#include <vigil/record/keyed_row.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "ascii.hpp"
#include "format/spelling.hpp"

namespace vigil::record::detail {

std::size_t keyed_row::add_slot(const std::string& label) {
    const auto index = static_cast<std::size_t>(std::ranges::find(labels_, label) - labels_.begin());
    if (index == labels_.size()) {
        labels_.push_back(label);
        slots_.emplace_back();
    }
    return indexes_.emplace_back(index);
}

// These formats have no decimal comma, but "1,234" may come from a program that thinks so, and is left to be refused.
std::string keyed_row::respell(std::string_view text, bool numeric) {
    text = trim(text);
    const bool is_ambiguous = text.find(',') != std::string_view::npos && implied_decimal_mark(text) != '.';
    return (numeric && !is_ambiguous ? plain_number(text, '.') : std::nullopt).value_or(std::string{text});
}

void keyed_row::refuse(std::size_t index, std::string_view expected) const {
    const auto [value, found] = slots_[index];
    const location where{file_, line_, 0, labels_[index]};
    if (found == presence::repeated) throw read_error{where, "expected one value, but the field is repeated"};
    if (found == presence::absent) throw read_error{where, fmt::format("expected {}, but it is missing", expected)};
    throw read_error{where, mismatch(expected, value.text)};
}

}  // namespace vigil::record::detail
