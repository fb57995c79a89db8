// Each exchange is its standing rules, and a list of what happened once. docs/calendars.md gives the sources.
#include <algorithm>
#include <array>
#include <chrono>
#include <vector>
#include <vigil/calendar/exchanges.hpp>
#include <vigil/calendar/zone.hpp>

namespace vigil::calendar {
namespace {

using namespace std::chrono;
using day_list = std::vector<special_day>;

constexpr weekday_last last_monday{Monday};

holidays each_year(year first, year final, day_list (*days_in)(year)) {
    holidays all = holidays{}.covering(first, final);
    for (year y = first; y <= final; ++y) all = all.with(holidays{days_in(y)});
    return all;
}

// By the Gregorian computus: the Sunday after the Paschal full moon.
sys_days easter(year y) {
    const int golden = int{y} % 19;
    const int century = int{y} / 100;
    int moon = (19 * golden + 15 + century - century / 4 - (8 * century + 13) / 25) % 30;
    if (moon == 29 || (moon == 28 && golden > 10)) --moon;
    const sys_days day_after = sys_days{y / March / 22} + days{moon};
    return day_after + (Sunday - weekday{day_after});
}

sys_days good_friday(year y) { return easter(y) - days{2}; }

// Where a date goes that falls on a Saturday or a Sunday.
sys_days off_weekend(sys_days day, int from_saturday, int from_sunday) {
    return day + days{weekday{day} == Saturday ? from_saturday : weekday{day} == Sunday ? from_sunday : 0};
}

sys_days nearest_weekday(sys_days day) { return off_weekend(day, -1, 1); }

// Both New York and Chicago close for these. A New Year's Day on a Saturday is not made up.
day_list us_closures(year y) { return {off_weekend(y / January / 1, 0, 1), nearest_weekday(y / December / 25)}; }

// New York closes for these, and Chicago stops at noon.
day_list us_holidays(year y) {
    day_list all{y / January / Monday[3],       y / February / Monday[3],  y / May / last_monday,
                 nearest_weekday(y / July / 4), y / September / Monday[1], y / November / Thursday[4]};
    if (y >= 2022y) all.emplace_back(nearest_weekday(y / June / 19));
    return all;
}

day_list us_half_days(year y, minutes closes) {
    day_list all{half_day(sys_days{y / November / Thursday[4]} + days{1}, closes)};
    for (const sys_days eve : {sys_days{y / July / 3}, sys_days{y / December / 24}}) {
        if (weekday{eve}.iso_encoding() <= Thursday.iso_encoding()) all.push_back(half_day(eve, closes));
    }
    return all;
}

void append(day_list& all, const day_list& more) { all.insert(all.end(), more.begin(), more.end()); }

day_list new_york_days(year y) {
    day_list all{good_friday(y)};
    append(all, us_closures(y));
    append(all, us_holidays(y));
    append(all, us_half_days(y, 13h));
    return all;
}

day_list chicago_days(year y) {
    // On these Good Fridays the employment report came out.
    const bool trades_briefly = y == 2021y || y == 2023y || y == 2026y;
    day_list all{trades_briefly ? half_day(good_friday(y), 8h + 15min) : good_friday(y)};
    append(all, us_closures(y));
    for (const special_day& day : us_holidays(y)) all.push_back(half_day(day, 12h));
    append(all, us_half_days(y, 12h + 15min));
    return all;
}

day_list london_days(year y) {
    const bool jubilee = y == 2012y || y == 2022y;
    day_list all{off_weekend(y / January / 1, 2, 1),
                 good_friday(y),
                 easter(y) + days{1},
                 y == 2020y ? special_day{y / May / 8} : special_day{y / May / Monday[1]},
                 y / August / last_monday,
                 off_weekend(y / December / 25, 2, 2),
                 off_weekend(y / December / 26, 2, 2),
                 half_day(off_weekend(y / December / 24, -1, -2), 12h + 30min),
                 half_day(off_weekend(y / December / 31, -1, -2), 12h + 30min)};
    if (!jubilee) all.emplace_back(y / May / last_monday);
    return all;
}

constexpr year tokyo_first_year = 2012y;

std::vector<sys_days> japanese_holidays(year y) {
    // The equinoxes are announced year by year.
    constexpr std::array in_march{20, 20, 21, 21, 20, 20, 21, 21, 20, 20, 21, 21, 20, 20, 20, 21};
    constexpr std::array in_september{22, 23, 23, 23, 22, 23, 23, 23, 22, 23, 23, 23, 22, 23, 23, 23};
    const auto place = static_cast<std::size_t>((y - tokyo_first_year).count());

    std::vector<sys_days> all{y / January / 1,
                              y / January / Monday[2],
                              y / February / 11,
                              y / March / in_march.at(place),
                              y / April / 29,
                              y / May / 3,
                              y / May / 4,
                              y / May / 5,
                              y / September / Monday[3],
                              y / September / in_september.at(place),
                              y / November / 3,
                              y / November / 23};
    const auto add = [&](auto... dates) { (all.push_back(dates), ...); };
    if (y == 2019y) {  // a new emperor
        add(y / May / 1, y / October / 22);
    } else {
        add(y < 2019y ? y / December / 23 : y / February / 23);
    }
    if (y == 2020y) {  // three holidays moved for the Olympic Games, and again when those were put off
        add(y / July / 23, y / July / 24, y / August / 10);
    } else if (y == 2021y) {
        add(y / July / 22, y / July / 23, y / August / 8);
    } else {
        add(y / July / Monday[3], y / October / Monday[2]);
        if (y >= 2016y) add(y / August / 11);
    }
    return all;
}

// A holiday on a Sunday is made up on the next ordinary day, and a day between two holidays is one too.
day_list tokyo_days(year y) {
    const std::vector<sys_days> national = japanese_holidays(y);
    const auto is_national = [&](sys_days day) { return std::ranges::count(national, day) > 0; };
    day_list all{y / January / 2, y / January / 3, y / December / 31};
    for (const sys_days day : national) {
        sys_days observed = day;
        while (weekday{day} == Sunday && is_national(observed)) ++observed;
        all.emplace_back(observed);
        if (is_national(day + days{2})) all.emplace_back(day + days{1});
    }
    return all;
}

}  // namespace

market nyse() {
    static const market built =
        market{"NYSE", zone{"America/New_York"}.working_days(), {{9h + 30min, 16h}}}
            .with(each_year(2003y, 2028y, new_york_days))
            .with({2004y / June / 11, 2007y / January / 2, 2018y / December / 5, 2025y / January / 9,  // mourning
                   2012y / October / 29, 2012y / October / 30,                                         // a hurricane
                   half_day(2003y / December / 26, 13h)});
    return built;
}

market lse() {
    static const market built =
        market{"LSE", zone{"Europe/London"}.working_days(), {{8h, 16h + 30min}}}
            .with(each_year(2003y, 2027y, london_days))
            .with({2012y / June / 4, 2012y / June / 5, 2022y / June / 2, 2022y / June / 3,  // jubilees
                   2011y / April / 29, 2022y / September / 19, 2023y / May / 8});  // a wedding, a funeral, a coronation
    return built;
}

market tse() {
    constexpr session morning{9h, 11h + 30min};
    static const market built = market{"TSE", zone{"Asia/Tokyo"}.working_days(), {morning, {12h + 30min, 15h}}}
                                    .changed_on(2024y / November / 5, {morning, {12h + 30min, 15h + 30min}})
                                    .with(each_year(tokyo_first_year, 2027y, tokyo_days))
                                    .with({2020y / October / 1});  // its trading system failed
    return built;
}

market cme_equities() {
    static const market built =
        market{"CME equities", zone{"America/Chicago"}.working_days(), {{17h, 15h + 15min}, {15h + 30min, 16h}}}
            .changed_on(2021y / June / 28, {{17h, 16h}})
            .with(each_year(2016y, 2027y, chicago_days))
            .with({half_day(2018y / December / 5, 8h + 30min), half_day(2025y / January / 9, 8h + 30min)});  // mourning
    return built;
}

}  // namespace vigil::calendar
