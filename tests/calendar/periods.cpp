#include <array>
#include <atomic>
#include <thread>

#include "support.hpp"

TEST_CASE("Fridays from 16:00 to 18:00, except the last Friday of the month") {
    const zone new_york{"America/New_York"};
    const period rush = new_york.on(Friday).between(16h, 18h).except(new_york.on(last_friday));
    CHECK(edges(rush, new_york, utc(2027y / 3 / 10), 6) ==
          "03-12 16:00, 03-12 18:00, 03-19 16:00, 03-19 18:00, 04-02 16:00, 04-02 18:00");
    CHECK(!rush.contains(utc(2027y / 3 / 12, 21h) - 1ns));
    CHECK(rush.contains(utc(2027y / 3 / 12, 21h)));
    CHECK(!rush.contains(utc(2027y / 3 / 12, 23h)));
    CHECK(rush.describe() ==
          "America/New_York.on(Friday).between(16:00, 18:00).except(America/New_York.on(Friday[last]))");
}

TEST_CASE("days are chosen as std::chrono names them") {
    const zone paris{"Europe/Paris"};
    const auto dates = [&](const day_set& chosen) {
        return upcoming(chosen.at(12h), paris, utc(2027y / 1 / 1), 3, "{:%y-%m-%d}");
    };
    CHECK(dates(paris.on(Saturday, Sunday)) == "27-01-02, 27-01-03, 27-01-09");
    CHECK(dates(paris.on(Friday[5])) == "27-01-29, 27-04-30, 27-07-30");
    CHECK(dates(paris.on(31d)) == "27-01-31, 27-03-31, 27-05-31");
    CHECK(dates(paris.on(February / 29)) == "28-02-29, 32-02-29, 36-02-29");
    CHECK(dates(paris.on(February / last)) == "27-02-28, 28-02-29, 29-02-28");
    CHECK(dates(paris.on(May / Monday[last], November / Thursday[4])) == "27-05-31, 27-11-25, 28-05-29");
    CHECK(dates(paris.on(2027y / July / 14)) == "27-07-14, never, never");
    CHECK(dates(paris.on(2027y / May / Monday[2], 2028y / May / Monday[last], sys_days{2029y / 1 / 1})) ==
          "27-05-10, 28-05-29, 29-01-01");
    CHECK(dates(paris.on(2029y / June)) == "29-06-01, 29-06-02, 29-06-03");
    CHECK(dates(paris.on(Friday) && paris.on(13d) && !paris.on(2027y)) == "28-10-13, 29-04-13, 29-07-13");
    CHECK(dates(paris.on(August).first_of_month() || paris.on(July / 14)) == "27-07-14, 27-08-01, 28-07-14");
    CHECK(dates(paris.working_days({2027y / 1 / 29}).last_of_month()) == "27-01-28, 27-02-26, 27-03-31");
    CHECK(dates(paris.working_days().nth_of_month(-23)) == "27-03-01, 27-12-01, 28-03-01");
    CHECK(dates(paris.on(holidays{2027y / 5 / 1, half_day(2027y / 5 / 2, 12h)})) == "27-05-01, never, never");

    const day_set working = paris.working_days({2027y / 5 / 17});
    CHECK(working.next(2027y / 5 / 13, 2) == 2027y / 5 / 18);
    CHECK(!paris.on(2027y).next(2027y / 12 / 31));
    CHECK(working.includes(2027y / 5 / 18));
    CHECK(!working.includes(2027y / 5 / 17));
    CHECK(edges(working.in(zone{"Asia/Tokyo"}), paris, utc(2027y / 5 / 13), 2) == "05-14 17:00, 05-17 17:00");
}

TEST_CASE("a night is as long as the clocks make it") {
    const auto length = [](const char* name, year_month_day evening, nanoseconds from, nanoseconds until) {
        const period night = zone{name}.on(evening).between(from, until);
        const timestamp start = night.starts().next_after(utc(evening) - 48h);
        return start == no_time ? 0ns : night.ends().next_after(start) - start;
    };
    CHECK(length("America/New_York", 2027y / 3 / 14, 0h, 24h) == 23h);
    CHECK(length("America/New_York", 2027y / 11 / 7, 0h, 24h) == 25h);
    CHECK(length("America/New_York", 2027y / 11 / 6, 22h, 6h) == 9h);
    CHECK(length("America/New_York", 2027y / 3 / 14, 2h, 2h + 30min) == 0h);
    CHECK(length("America/New_York", 2027y / 11 / 7, 1h, 1h + 30min) == 30min);
    CHECK(length("America/New_York", 2027y / 11 / 7, 1h + 30min, 2h) == 90min);
    CHECK(length("Australia/Lord_Howe", 2027y / 4 / 3, 12h, 12h) == 24h + 30min);
    CHECK(length("Pacific/Apia", 2011y / 12 / 30, 0h, 24h) == 0h);
}

TEST_CASE("business time runs only during its period") {
    const zone london{"Europe/London"};
    const business_time two_hours = london.working_days().between(9h, 17h).counting(2h);
    const auto due = [&](nanoseconds on_friday) {
        return upcoming(two_hours, london, london.instant(2027y / 3 / 26, on_friday), 1, "{:%a %H:%M}");
    };
    CHECK(due(7h) == "Fri 11:00");
    CHECK(due(10h) == "Fri 12:00");
    CHECK(due(15h) == "Fri 17:00");
    CHECK(due(15h + 1ns) == "Mon 09:00");
    CHECK(due(16h + 30min) == "Mon 10:30");
    CHECK(due(20h) == "Mon 11:00");
}

TEST_CASE("what never occurs is never due, and any time may be asked about") {
    const zone utc_zone{"UTC"};
    const timestamp late = utc(2240y / 1 / 1);
    const period none = utc_zone.between(9h, 10h) && utc_zone.between(11h, 12h);
    CHECK(none.starts().next_after(late) == no_time);
    CHECK(none.counting(1s).next_after(late) == no_time);
    CHECK(utc_zone.daily(9h).during(none).next_after(late) == no_time);
    CHECK(utc_zone.every_day().ends().next_after(late) == no_time);
    CHECK((!between(late, late + 1h)).counting(nanoseconds::max()).next_after(late) == no_time);
    CHECK(between(late, no_time).counting(1h).next_after(timestamp::min()) == late + 1h);

    const zone kiritimati{"Pacific/Kiritimati"};
    for (const timestamp time : {timestamp::min(), utc(1678y / 1 / 1), utc(2261y / 12 / 31, 23h), no_time}) {
        CHECK(!kiritimati.on(June).between(22h, 6h).contains(time));
        CHECK(!kiritimati.daily(3h).lasting(1min).contains(time));
        CHECK(kiritimati.cron("0 * * * *").next_after(time) >= time);
        CHECK((kiritimati.daily(3h) - 48h).next_after(time) >= time);
    }
}

TEST_CASE("values that were built alike are equal") {
    const zone tokyo{"Asia/Tokyo"};
    CHECK(tokyo.daily(9h) == zone{"Asia/Tokyo"}.daily(540min));
    CHECK(tokyo.daily(9h) != tokyo.daily(9h + 1ns));
    CHECK(tokyo.daily(9h) != zone{"Asia/Seoul"}.daily(9h));
    CHECK(tokyo.working_days({2027y / 1 / 1}) == tokyo.working_days({2027y / 1 / 1}));
    CHECK(tokyo.working_days({2027y / 1 / 1}).at(9h) != tokyo.working_days({2027y / 1 / 4}).at(9h));
    CHECK(nyse().trading(2h) == nyse().trading(2h));
    CHECK(nyse().close() != nyse().with({2027y / 1 / 4}).close());
    CHECK(market{"M", tokyo.on(Monday), {{9h, 10h}}} != market{"M", tokyo.on(Friday), {{9h, 10h}}});
    CHECK(market{"M", tokyo.on(Monday), {{9h, 10h}}} != market{"M", tokyo.on(Monday), {{9h, 11h}}});
}

TEST_CASE("a period that cannot be right is refused") {
    const zone rome{"Europe/Rome"};
    CHECK(refusal([&] { return rome.on(February / 30); }) == "there is no such day as February/30");
    CHECK(refusal([&] { return rome.on(2027y / 2 / 29); }) == "there is no such day as 2027y/February/29");
    CHECK(refusal([&] { return rome.on(Friday[6]); }) == "there is no such day as Friday[6]");
    CHECK(refusal([&] { return rome.on(0d); }) == "there is no such day as 0d");
    CHECK(refusal([&] { return rome.on(month{13}); }) == "there is no such day as 13");
    CHECK(refusal([&] { return rome.between(9h, 25h); }) == "between needs a time of day from 0h to 24h, not 25h");
    CHECK(refusal([&] { return rome.on(May).counting(0s); }) == "business time needs a positive duration, not 0ns");
    CHECK(refusal([&] { return rome.on(May).nth_of_month(0); }).starts_with("nth_of_month(0) needs a place"));
    CHECK(refusal([&] { return between(no_time, timestamp{}); }).ends_with("must end after it starts"));
    CHECK(refusal([&] {
              return rome.on(May) && zone{"UTC"}.on(May);
          }).starts_with("(Europe/Rome.on(May) && UTC.on(May)) mixes the dates of two zones"));
    CHECK(refusal([&] {
              period doubled = rome.between(9h, 10h);
              for (int i = 0; i < 64; ++i) doubled = doubled || doubled;
              return doubled;
          }).starts_with("a value may have at most 1,000 terms"));
}

TEST_CASE("threads that share one value, and ask it about different times, each get their own answer") {
    const period day = zone{"UTC"}.between(8h, 20h);
    const schedule noon = zone{"UTC"}.daily(12h);
    const business_time hour = day.counting(1h);
    std::atomic<int> wrong{0};
    {
        std::array<std::jthread, 4> threads;
        for (int n = 0; std::jthread & thread : threads) {
            thread = std::jthread{[&, midnight = utc(2027y / 1 / 1) + n * 24h, by_day = n % 2 == 0] {
                for (auto elapsed = 0ms; elapsed < 20s; ++elapsed) {
                    const timestamp time = midnight + (by_day ? 9h : 3h) + elapsed;
                    wrong += day.contains(time) != by_day || noon.next_after(time) != midnight + 12h ||
                             hour.next_after(time) != (by_day ? time + 1h : midnight + 9h);
                }
            }};
            ++n;
        }
    }
    CHECK(wrong == 0);
}
