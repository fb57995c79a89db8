// Zones, periods, schedules and trading hours. docs/calendars.md is the manual.
#pragma once

#include <vigil/core/warnings.hpp>

VIGIL_HEADERS_BEGIN
#include <vigil/calendar/business_time.hpp>
#include <vigil/calendar/day_set.hpp>
#include <vigil/calendar/exchanges.hpp>
#include <vigil/calendar/holidays.hpp>
#include <vigil/calendar/market.hpp>
#include <vigil/calendar/period.hpp>
#include <vigil/calendar/schedule.hpp>
#include <vigil/calendar/zone.hpp>
VIGIL_HEADERS_END
