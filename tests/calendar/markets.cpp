#include "support.hpp"

TEST_CASE("a market has breaks, half days and late starts") {
    const zone hong_kong{"Asia/Hong_Kong"};
    const market exchange = market{"HK", hong_kong.working_days(), {{9h + 30min, 12h}, {13h, 16h}}}.with(
        {half_day(2027y / 6 / 8, 12h + 30min), 2027y / 6 / 9, late_start(2027y / 6 / 10, 14h),
         half_day(2027y / 6 / 11, 17h), half_day(2027y / 6 / 12, 12h)});
    const timestamp monday = hong_kong.instant(2027y / 6 / 7, 0h);
    const char* brief = "{:%a %H:%M}";
    CHECK(edges(exchange, hong_kong, monday, 8, brief) ==
          "Mon 09:30, Mon 12:00, Mon 13:00, Mon 16:00, Tue 09:30, Tue 12:00, Thu 14:00, Thu 16:00");
    CHECK(upcoming(exchange.open(), hong_kong, monday, 4, brief) == "Mon 09:30, Tue 09:30, Thu 14:00, Fri 09:30");
    CHECK(upcoming(exchange.close(), hong_kong, monday, 5, brief) ==
          "Mon 16:00, Tue 12:00, Thu 16:00, Fri 17:00, Mon 16:00");
    CHECK(upcoming(exchange.days().at(8h), hong_kong, monday, 5, "{:%a}") == "Mon, Tue, Thu, Fri, Mon");
    CHECK(upcoming(exchange.every(2h), hong_kong, monday, 5, brief) ==
          "Mon 11:30, Mon 12:00, Mon 15:00, Mon 16:00, Tue 11:30");
    CHECK(upcoming(exchange.trading(3h), hong_kong, monday, 3, brief) == "Mon 13:30, Tue 10:00, Thu 15:00");
    CHECK(edges(exchange.last(10min), hong_kong, monday, 4, brief) == "Mon 15:50, Mon 16:00, Tue 11:50, Tue 12:00");
    CHECK(edges(exchange.first(4h), hong_kong, monday, 4, brief) == "Mon 09:30, Mon 12:00, Mon 13:00, Mon 13:30");
}

TEST_CASE("an overnight session belongs to the day on which it closes") {
    const zone chicago{"America/Chicago"};
    const market grains = market{"grains", chicago.working_days(), {{19h, 7h + 45min}, {8h + 30min, 13h + 20min}}}.with(
        {2027y / 3 / 16, late_start(2027y / 3 / 17, 8h + 30min), late_start(2027y / 3 / 18, 21h)});
    const timestamp saturday = chicago.instant(2027y / 3 / 13, 0h);
    const char* brief = "{:%a %H:%M}";
    CHECK(edges(grains, chicago, saturday, 8, brief) ==
          "Sun 19:00, Mon 07:45, Mon 08:30, Mon 13:20, Wed 08:30, Wed 13:20, Wed 21:00, Thu 07:45");
    CHECK(upcoming(grains.open(), chicago, saturday, 4, brief) == "Sun 19:00, Wed 08:30, Wed 21:00, Thu 19:00");

    const market currencies{"FX", chicago.working_days(), {{16h, 16h}}};
    CHECK(edges(currencies, chicago, saturday, 3, brief) == "Sun 16:00, Fri 16:00, Sun 16:00");
    CHECK(upcoming(currencies.close(), chicago, saturday, 2, brief) == "Mon 16:00, Tue 16:00");

    const market always{"coins", chicago.every_day(), {{0h, 0h}}};
    CHECK(upcoming(always.every(10h), chicago, saturday + 24h, 4, brief) ==
          "Sun 11:00, Sun 21:00, Mon 00:00, Mon 10:00");
}

TEST_CASE("a date outside the covered years is an error, and none inside them is") {
    const zone new_york{"America/New_York"};
    const timestamp start = new_york.instant(2003y / 1 / 1, 0h);
    const timestamp end = new_york.instant(2029y / 1 / 1, 0h);
    const auto check_edges = [&](const period& when) {
        CHECK(!when.contains(start));
        CHECK(!when.contains(end - 1ns));
        CHECK(refusal<std::out_of_range>([&] { return when.contains(end); }) ==
              "NYSE covers 2003 to 2028, but not 2029; add that year's holidays with .with(list)");
        CHECK_THROWS_AS(static_cast<void>(when.contains(start - 1ns)), std::out_of_range);
    };
    check_edges(nyse());
    check_edges(nyse().last(5min));
    check_edges(nyse().days());

    const timestamp last_afternoon = new_york.instant(2028y / 12 / 29, 15h);
    CHECK(nyse().trading(1h).next_after(last_afternoon) == last_afternoon + 1h);
    CHECK_THROWS_AS(static_cast<void>(nyse().trading(2h).next_after(last_afternoon)), std::out_of_range);
    CHECK_THROWS_AS(static_cast<void>(nyse().close().next_after(last_afternoon + 1h)), std::out_of_range);
    CHECK(cme_equities().contains(utc(2027y / 12 / 31, 21h)));

    const market extended = nyse().with(holidays{2029y / 1 / 1}.covering(2029y, 2029y));
    CHECK(upcoming(extended.close(), new_york, last_afternoon, 2) == "12-29 16:00, 01-02 16:00");
    CHECK(nyse().with({half_day(2027y / 1 / 18, 12h)}).contains(new_york.instant(2027y / 1 / 18, 11h)));
}

TEST_CASE("hours and holidays that cannot be right are refused") {
    const auto with_sessions = [](const std::vector<session>& sessions) {
        return refusal([&] { return market{"M", zone{"UTC"}.working_days(), sessions}; });
    };
    CHECK(with_sessions({}) == "M needs from 1 to 8 sessions a day");
    CHECK(with_sessions({{9h, 13h}, {12h, 16h}}) == "the sessions of M overlap, or take more than 24 hours");
    CHECK(with_sessions({{-7h, 16h}}) == "a session needs a time of day from 0h to 24h, not -7h");
    CHECK(refusal([] { return nyse().with({half_day(2027y / 6 / 1, 1h)}); }) ==
          "the hours given for 2027-06-01 leave NYSE no time to trade");
    CHECK(refusal([] { return holidays{2027y / 2 / Friday[5]}; }).starts_with("there is no such date as 2027-02"));
    CHECK(refusal([] { return holidays{2027y / 2 / 30}; }) == "there is no such date as 2027-02-30");
    CHECK(refusal([] { return holidays{2027y / 6 / 1, half_day(2027y / 6 / 1, 13h)}; }) ==
          "2027-06-01 is listed twice, with different hours");
    CHECK(refusal([] { return holidays{}.covering(2028y, 2027y); }).starts_with("covering needs its first year"));
}
