// A cron expression, read into sets of bits.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>
#include <vigil/calendar/day_choice.hpp>

namespace vigil::calendar::detail {

// Bit n stands for the value n.
struct cron_fields {
    std::uint64_t seconds = 1;
    std::uint64_t minutes = 0;
    std::uint64_t hours = 0;
    std::uint64_t days = 0;
    std::uint64_t months = 0;
    std::uint64_t weekdays = 0;
    bool last_day = false;
    std::vector<day_choice> nth_weekdays;
    bool either_day = false;  // neither field of days starts with a star, so a day need fit only one
};

// Throws std::invalid_argument.
cron_fields read_cron(std::string_view expression);

}  // namespace vigil::calendar::detail
