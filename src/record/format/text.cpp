#include <vigil/record/format/text.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "../ascii.hpp"
#include "spelling.hpp"

namespace vigil::record::detail {

std::optional<std::size_t> name_list::find_loosely(std::string_view text) const {
    const auto number = plain_number(text, implied_decimal_mark(text).value_or('.'));
    const auto matches = [&](const std::string& name) { return equal_ignoring_case(name, text) || name == number; };
    if (std::ranges::count_if(names_, matches) != 1) return std::nullopt;
    return static_cast<std::size_t>(std::ranges::find_if(names_, matches) - names_.begin());
}

std::string name_list::describe() const { return fmt::format("one of {:?}", fmt::join(names_, ", ")); }

}  // namespace vigil::record::detail
