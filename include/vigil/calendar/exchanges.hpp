// The regular hours of some large exchanges. docs/calendars.md gives their sources and the years that they cover.
#pragma once

#include <vigil/calendar/market.hpp>

namespace vigil::calendar {

// The stock exchanges of New York, London and Tokyo.
[[nodiscard]] market nyse();
[[nodiscard]] market lse();
[[nodiscard]] market tse();

// US equity index futures on CME Globex.
[[nodiscard]] market cme_equities();

}  // namespace vigil::calendar
