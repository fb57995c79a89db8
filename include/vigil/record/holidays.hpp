// Reads a calendar's holidays and half days from a CSV file. docs/calendars.md is the manual.
#pragma once

#include <vigil/calendar/holidays.hpp>
#include <vigil/record/csv/options.hpp>
#include <vigil/record/error.hpp>
#include <vigil/record/format/times.hpp>
#include <vigil/record/source.hpp>

namespace vigil::record {

// The list covers the years in which it has a date. If `order` is unknown, the first date that shows one settles it.
[[nodiscard]] calendar::holidays read_holidays(source input, date_order order = date_order::unknown,
                                               const csv_options& options = {});

}  // namespace vigil::record
