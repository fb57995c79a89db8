#include "support.hpp"

TEST_CASE("a daily time fires once on the nights when the clocks change") {
    const auto fires = [](const char* name, nanoseconds time_of_day, sys_days from) {
        const zone place{name};
        const std::string text = upcoming(place.daily(time_of_day), place, from, 3, "{:%d %H:%M %z}");
        const std::string expression = fmt::format("{} {} * * *", time_of_day % 1h / 1min, time_of_day / 1h);
        CHECK(upcoming(place.cron(expression), place, from, 3, "{:%d %H:%M %z}") == text);
        return text;
    };
    CHECK(fires("America/New_York", 2h + 30min, 2027y / 3 / 13) == "13 02:30 -0500, 14 03:00 -0400, 15 02:30 -0400");
    CHECK(fires("America/New_York", 1h + 30min, 2027y / 11 / 6) == "06 01:30 -0400, 07 01:30 -0400, 08 01:30 -0500");
    CHECK(fires("Australia/Lord_Howe", 2h + 15min, 2027y / 10 / 1) == "02 02:15 +1030, 03 02:30 +1100, 04 02:15 +1100");
    CHECK(fires("America/Sao_Paulo", 0h, 2018y / 11 / 3) == "03 00:00 -0300, 04 01:00 -0200, 05 00:00 -0200");
    CHECK(fires("Pacific/Apia", 13h, 2011y / 12 / 29) == "29 13:00 -1000, 31 00:00 +1400, 31 13:00 +1400");

    const zone new_york{"America/New_York"};
    const timestamp in_second_pass = utc(2027y / 11 / 7, 6h + 10min);
    CHECK(upcoming(new_york.daily(1h + 30min), new_york, in_second_pass, 1) == "11-08 01:30");
}

TEST_CASE("a cron expression for every hour keeps its rhythm through a change of the clocks") {
    const auto fires = [](const char* name, const char* expression, timestamp from) {
        return upcoming(zone{name}.cron(expression), zone{name}, from, 4, "{:%H:%M %z}");
    };
    CHECK(fires("America/New_York", "30 * * * *", utc(2027y / 11 / 7, 4h)) ==
          "00:30 -0400, 01:30 -0400, 01:30 -0500, 02:30 -0500");
    CHECK(fires("America/New_York", "30 * * * *", utc(2027y / 3 / 14, 5h)) ==
          "00:30 -0500, 01:30 -0500, 03:30 -0400, 04:30 -0400");
    CHECK(fires("Australia/Lord_Howe", "@hourly", utc(2027y / 10 / 2, 14h)) ==
          "01:00 +1030, 02:30 +1100, 03:00 +1100, 04:00 +1100");
    CHECK(fires("America/New_York", "0 * 1 JAN *", utc(2027y / 2 / 1)) ==
          "00:00 -0500, 01:00 -0500, 02:00 -0500, 03:00 -0500");
}

TEST_CASE("cron expressions") {
    const zone berlin{"Europe/Berlin"};
    const auto fires = [&](const char* expression, const char* format = "{:%m-%d %H:%M}") {
        return upcoming(berlin.cron(expression), berlin, berlin.instant(2027y / 1 / 1, 17h + 10min), 4, format);
    };
    CHECK(fires("*/20 9-17 * * MON-FRI") == "01-01 17:20, 01-01 17:40, 01-04 09:00, 01-04 09:20");
    CHECK(fires(" 5/30  6-20/12\t* * *\n") == "01-01 18:05, 01-01 18:35, 01-02 06:05, 01-02 06:35");
    CHECK(fires("30 4 1,15 * 5") == "01-08 04:30, 01-15 04:30, 01-22 04:30, 01-29 04:30");
    CHECK(fires("0 0 2,15 * 5") == "01-02 00:00, 01-08 00:00, 01-15 00:00, 01-22 00:00");
    CHECK(fires("0 0 */2 * 5") == "01-15 00:00, 01-29 00:00, 02-05 00:00, 02-19 00:00");
    CHECK(fires("0 0 ? * sat-sun") == "01-02 00:00, 01-03 00:00, 01-09 00:00, 01-10 00:00");
    CHECK(fires("0 0 * * 7") == fires("@weekly"));
    CHECK(fires("0 18 L * *") == "01-31 18:00, 02-28 18:00, 03-31 18:00, 04-30 18:00");
    CHECK(fires("0 16 * mar,jun FRI#3,5L") == "03-19 16:00, 03-26 16:00, 06-18 16:00, 06-25 16:00");
    CHECK(fires("15,45 10 * * * *", "{:%T}") == "17:10:15, 17:10:45, 18:10:15, 18:10:45");
    CHECK(fires("0 0 29 2 *", "{:%Y}") == "2028, 2032, 2036, 2040");
}

TEST_CASE("a cron expression that is malformed, or never occurs, is refused") {
    const auto problem = [](const char* expression) { return refusal([&] { return zone{"UTC"}.cron(expression); }); };
    CHECK(problem("0 0 30 2 *") == R"(cron("0 0 30 2 *") never occurs: none of its months has such a day)");
    CHECK(problem("0 24 * * *") == R"(cron("0 24 * * *"): expected the hour, from 0 to 23, found "24")");
    CHECK(problem("0 22-2 * * *").ends_with(R"(the range "22-2" runs backwards; write it as two)"));
    CHECK(problem("*/0 * * * *").ends_with(R"(expected the step, from 1 to 60, found "0")"));
    CHECK(problem("0 0 * * FRI#6").ends_with(R"(expected the week, from 1 to 5, found "6")"));
    CHECK(problem("0 0 15W * *").ends_with(R"(expected the day of the month, from 1 to 31, found "15W")"));
    CHECK(problem("1,,2 * * * *").ends_with(R"(expected the minute, from 0 to 59, found "")"));
    for (const char* expression : {"", "* * * *", "* * * * * * *", "@reboot"}) {
        CHECK(problem(expression).ends_with("expected five fields, or six with the seconds first"));
    }
}

TEST_CASE("schedules are joined, filtered, moved, stretched and counted") {
    const zone new_york{"America/New_York"};
    const timestamp start = utc(2027y / 11 / 24);
    const schedule close = nyse().close();
    CHECK(upcoming(close - 5min, new_york, start, 2) == "11-24 15:55, 11-26 12:55");
    CHECK(upcoming(close + 12h, new_york, start, 2) == "11-24 04:00, 11-25 04:00");
    CHECK(upcoming(close || once(start + 48h), new_york, start, 3) == "11-24 16:00, 11-25 19:00, 11-26 13:00");
    CHECK(upcoming(close.during(nyse().days().last_of_month()), new_york, start, 2) == "11-30 16:00, 12-31 16:00");
    CHECK(upcoming(new_york.daily(14h).except(nyse()), new_york, start, 2) == "11-25 14:00, 11-26 14:00");
    CHECK(upcoming(new_york.on(Friday).at(24h), new_york, start, 1) == "11-27 00:00");
    CHECK(upcoming(close.counting(3), new_york, start, 1) == "11-29 16:00");
    CHECK(edges(close.lasting(30h), new_york, start, 4) == "11-25 22:00, 11-26 13:00, 11-27 19:00, 11-29 16:00");
    CHECK(refusal([&] { return close.counting(0); }) == "counting needs a positive count, not 0");
}

TEST_CASE("a search that has no end in sight is given up") {
    const schedule each_second{"each_second", [](timestamp time) { return time + 1s; }};
    const period flicker{"flicker", [](timestamp time) { return vigil::stretch{false, time, time + 1s}; }};
    CHECK(refusal<std::out_of_range>([&] { return each_second.during(flicker).next_after({}); }) ==
          "found no answer in a million steps through flicker");
}
