// Values as text, and the checks of arguments whose messages need it.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vigil/calendar/day_choice.hpp>
#include <vigil/calendar/holidays.hpp>
#include <vigil/calendar/recipe.hpp>

namespace vigil::calendar::detail {

std::string span_text(std::chrono::nanoseconds span);
std::string clock_text(std::chrono::nanoseconds time_of_day);
std::string instant_text(timestamp time);
std::string date_text(std::chrono::year_month_day date);
std::string choice_text(const day_choice& choice);
std::string quoted_text(std::string_view text);
wording list_wording(const holidays& list);

// Adds to what tells a value from others of the same text.
wording with_detail(wording name, std::int64_t value);

// These throw std::invalid_argument.
[[noreturn]] void refuse(const std::string& problem);
void require_positive(std::chrono::nanoseconds span, std::string_view what);
void require_positive(int count, std::string_view what);
void require_time_of_day(std::chrono::nanoseconds time, std::string_view what);
void require_date(std::chrono::year_month_day date);

// Throws std::out_of_range.
[[noreturn]] void refuse_as_unknown(const std::string& problem);

}  // namespace vigil::calendar::detail
