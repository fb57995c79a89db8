#include <vigil/record/error.hpp>
#include <vigil/record/format/times.hpp>

#include <date/date.h>

#include <locale>
#include <sstream>

#include "calendar.hpp"

namespace vigil::record {

std::optional<timestamp> time_pattern::parse(std::string_view text) const {
    std::istringstream stream{std::string{text}};
    stream.imbue(std::locale::classic());

    // Into fields rather than a time point, which would wrap around for a year out of range.
    date::fields<std::chrono::nanoseconds> fields{};
    fields.has_tod = true;
    constexpr auto not_given = std::chrono::minutes::min();
    std::chrono::minutes offset = not_given;
    date::from_stream(stream, pattern.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
    if (stream.fail() || stream.peek() != std::istringstream::traits_type::eof()) return std::nullopt;

    const auto& date = fields.ymd;
    const auto midnight = detail::midnight_of(int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
    if (!midnight || !fields.tod.in_conventional_range()) return std::nullopt;
    const timestamp wall = *midnight + fields.tod.to_duration();
    return offset != not_given ? wall - offset : zone.to_utc(wall);
}

std::string time_pattern::expected(std::string_view found) const {
    if (time_pattern{pattern}.parse(found)) return zone.expected();
    return "a time written as " + excerpt(pattern);
}

}  // namespace vigil::record
