// The dates are those of the sources that docs/calendars.md names.
#include "support.hpp"

namespace {

// Each weekday of a year on which the exchange does not close at its usual time.
std::string unusual_days(const market& exchange, const zone& place, year in, nanoseconds usual_close) {
    const schedule close = exchange.close();
    std::string text;
    for (sys_days day = in / 1 / 1; day <= in / 12 / 31; ++day) {
        if (weekday{day} == Saturday || weekday{day} == Sunday) continue;
        const timestamp midnight = place.instant(day, 0h);
        if (!exchange.days().includes(day)) {
            text += fmt::format("{:%m-%d} ", place.to_tm(midnight));
        } else if (close.next_after(midnight) != place.instant(day, usual_close)) {
            text += fmt::format("{:%m-%d@%H:%M} ", place.to_tm(close.next_after(midnight)));
        }
    }
    return text;
}

}  // namespace

TEST_CASE("New York's holidays") {
    const auto in = [](year y) { return unusual_days(nyse(), zone{"America/New_York"}, y, 16h); };
    CHECK(in(2012y) ==
          "01-02 01-16 02-20 04-06 05-28 07-03@13:00 07-04 09-03 10-29 10-30 11-22 11-23@13:00 "
          "12-24@13:00 12-25 ");
    CHECK(in(2025y) ==
          "01-01 01-09 01-20 02-17 04-18 05-26 06-19 07-03@13:00 07-04 09-01 11-27 11-28@13:00 "
          "12-24@13:00 12-25 ");
    CHECK(in(2026y) == "01-01 01-19 02-16 04-03 05-25 06-19 07-03 09-07 11-26 11-27@13:00 12-24@13:00 12-25 ");
    CHECK(in(2027y) == "01-01 01-18 02-15 03-26 05-31 06-18 07-05 09-06 11-25 11-26@13:00 12-24 ");
    CHECK(in(2028y) == "01-17 02-21 04-14 05-29 06-19 07-03@13:00 07-04 09-04 11-23 11-24@13:00 12-25 ");
}

TEST_CASE("London's holidays") {
    const auto in = [](year y) { return unusual_days(lse(), zone{"Europe/London"}, y, 16h + 30min); };
    CHECK(in(2020y) == "01-01 04-10 04-13 05-08 05-25 08-31 12-24@12:30 12-25 12-28 12-31@12:30 ");
    CHECK(in(2022y) == "01-03 04-15 04-18 05-02 06-02 06-03 08-29 09-19 12-23@12:30 12-26 12-27 12-30@12:30 ");
    CHECK(in(2027y) == "01-01 03-26 03-29 05-03 05-31 08-30 12-24@12:30 12-27 12-28 12-31@12:30 ");
}

TEST_CASE("Tokyo's holidays, lunch break and later close") {
    const zone tokyo{"Asia/Tokyo"};
    CHECK(unusual_days(tse(), tokyo, 2019y, 15h) ==
          "01-01 01-02 01-03 01-14 02-11 03-21 04-29 04-30 05-01 05-02 05-03 05-06 07-15 08-12 09-16 09-23 10-14 10-22 "
          "11-04 12-31 ");
    CHECK(unusual_days(tse(), tokyo, 2026y, 15h + 30min) ==
          "01-01 01-02 01-12 02-11 02-23 03-20 04-29 05-04 05-05 05-06 07-20 08-11 09-21 09-22 09-23 10-12 11-03 11-23 "
          "12-31 ");
    CHECK(edges(tse(), tokyo, tokyo.instant(2024y / 11 / 1, 13h), 5) ==
          "11-01 15:00, 11-05 09:00, 11-05 11:30, 11-05 12:30, 11-05 15:30");
}

TEST_CASE("Chicago's holidays, overnight session and former pause") {
    const zone chicago{"America/Chicago"};
    CHECK(unusual_days(cme_equities(), chicago, 2026y, 16h) ==
          "01-01 01-19@12:00 02-16@12:00 04-03@08:15 05-25@12:00 06-19@12:00 07-03@12:00 09-07@12:00 11-26@12:00 "
          "11-27@12:15 12-24@12:15 12-25 ");
    CHECK(edges(cme_equities(), chicago, chicago.instant(2021y / 6 / 25, 12h), 6) ==
          "06-25 15:15, 06-25 15:30, 06-25 16:00, 06-27 17:00, 06-28 16:00, 06-28 17:00");
}

TEST_CASE("New York and London overlap by an hour more while only one has changed its clocks") {
    const auto overlap = [](year_month_day day) { return edges(nyse() && lse(), zone{"UTC"}, utc(day), 2, "{:%R}"); };
    CHECK(overlap(2027y / 3 / 12) == "14:30, 16:30");
    CHECK(overlap(2027y / 3 / 15) == "13:30, 16:30");
    CHECK(overlap(2027y / 3 / 30) == "13:30, 15:30");
}
