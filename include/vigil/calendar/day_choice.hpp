// The ways in which std::chrono names days, as one type.
#pragma once

#include <chrono>
#include <optional>

namespace vigil::calendar::detail {

// A day fits if it agrees with every part that is given.
struct day_choice {
    static constexpr int last = -1;

    std::optional<std::chrono::year> year;
    std::optional<std::chrono::month> month;
    std::optional<std::chrono::weekday> weekday;
    std::optional<int> nth;  // among the month's days, or among those that are `weekday`

    day_choice(std::chrono::year given) : year{given} {}
    day_choice(std::chrono::month given) : month{given} {}
    day_choice(std::chrono::day given) : nth{static_cast<int>(unsigned{given})} {}
    day_choice(std::chrono::weekday given) : weekday{given} {}
    day_choice(std::chrono::weekday_indexed given) : weekday{given.weekday()}, nth{static_cast<int>(given.index())} {}
    day_choice(std::chrono::weekday_last given) : weekday{given.weekday()}, nth{last} {}
    day_choice(std::chrono::year_month given) : year{given.year()}, month{given.month()} {}
    day_choice(std::chrono::month_day_last given) : month{given.month()}, nth{last} {}
    day_choice(std::chrono::month_day given) : day_choice{{}, given.month(), given.day()} {}
    day_choice(std::chrono::month_weekday given) : day_choice{{}, given.month(), given.weekday_indexed()} {}
    day_choice(std::chrono::month_weekday_last given) : day_choice{{}, given.month(), given.weekday_last()} {}
    day_choice(std::chrono::year_month_day given) : day_choice{given.year(), given.month(), given.day()} {}
    day_choice(std::chrono::year_month_weekday given)
        : day_choice{given.year(), given.month(), given.weekday_indexed()} {}
    day_choice(std::chrono::year_month_weekday_last given)
        : day_choice{given.year(), given.month(), given.weekday_last()} {}
    day_choice(std::chrono::year_month_day_last given) : day_choice{std::chrono::year_month_day{given}} {}
    day_choice(std::chrono::sys_days given) : day_choice{std::chrono::year_month_day{given}} {}

private:
    day_choice(std::optional<std::chrono::year> of, std::chrono::month in, const day_choice& days)
        : year{of}, month{in}, weekday{days.weekday}, nth{days.nth} {}
};

}  // namespace vigil::calendar::detail
