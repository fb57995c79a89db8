#include <vigil/record/holidays.hpp>

#include "support.hpp"

namespace {

using vigil::record::date_order;

holidays holidays_in(const std::string& text, date_order order = date_order::unknown) {
    return vigil::record::read_holidays(vigil::record::source::text(text, "days.csv"), order);
}

std::string problem_in(const std::string& text) {
    return refusal<vigil::record::read_error>([&] { return holidays_in(text); });
}

}  // namespace

TEST_CASE("a holiday file is read however it was saved") {
    const holidays expected = holidays{2027y / 5 / 3, half_day(2027y / 12 / 24, 13h)}.covering(2027y, 2027y);
    for (const char* text : {
             "date,name,close\n2027-05-03,Early May,\n2027-12-24,Christmas Eve,13:00\n",
             "\uFEFFDays 2026-27\r\n\r\nName;DATE;Early Close\r\nEve;24.12.2027;13:00:00\r\n;;\r\n;3.5.2027;closed",
             "Date\tClosing time\n5/3/2027\t-\n12/24/2027\t1:00 PM\n",
             "Day,Closes\n\"Monday, May 3, 2027\"\n24-DEC-2027,1:00 p.m.\n3 may 2027,\n",
             "date,close,saved\n2027-05-03 00:00:00,,2026-06-01 10:15\n20271224,1300,\n",
         }) {
        CAPTURE(text);
        CHECK(holidays_in(text) == expected);
    }
    CHECK(holidays_in("2027-05-03\n") == holidays{2027y / 5 / 3}.covering(2027y, 2027y));
    CHECK(holidays_in("05/03/2027,Strike\n", date_order::day_first).days().front().date == 2027y / 3 / 5);
    CHECK(holidays_in("date,open\n2027-01-04,10:30\n").days().front() == late_start(2027y / 1 / 4, 10h + 30min));
}

TEST_CASE("a holiday file covers the years in which it has a date") {
    const day_set working = zone{"Europe/London"}.working_days(holidays_in("2025-12-25\n2027-12-27\n"));
    CHECK(working.includes(2027y / 1 / 4));
    CHECK(refusal<std::out_of_range>([&] {
              return working.includes(2026y / 1 / 5);
          }).starts_with("the list of holidays covers 2025 to 2027, but not 2026"));
}

TEST_CASE("a bad holiday file is refused, with the place and the cause") {
    CHECK(
        problem_in("date\n2027-01-01\n2027-02-30\n") ==
        R"(days.csv: line 3, column 1 (date): expected a date such as 2027-12-24 or 24 Dec 2027, found "2027-02-30")");
    CHECK(problem_in("25 Decmber 2027,Christmas\n2027-01-01,New Year\n").starts_with("days.csv: line 1, column 1: "));
    CHECK(problem_in("date\n\"Friday, May 3, 2027\"\n").starts_with("days.csv: line 2"));
    CHECK(problem_in("date\n2027-12-24 13:00\n").starts_with("days.csv: line 2"));
    CHECK(problem_in("01/01/2027\n05/03/2027\n") ==
          "days.csv: line 2, column 1: expected a date whose day and month cannot be confused (pass "
          R"(date_order::day_first or month_first), found "05/03/2027")");
    CHECK(problem_in("24/12/2027\n12/25/2027\n") ==
          R"(days.csv: line 2, column 1: expected a date with its day first, found "12/25/2027")");
    CHECK(problem_in("date,close\n2027-12-24,18:00Z\n") ==
          "days.csv: line 2, column 2 (close): expected a local time such as 13:00, or nothing for a day off, found "
          R"("18:00Z")");
    CHECK(
        problem_in("date,status\n2027-12-24,Half day\n") ==
        R"(days.csv: line 2, column 2 (status): "Half day" suggests a short day: give its time in a column named "close")");
    CHECK(problem_in("2027-12-24,13:00\n").ends_with(R"(give its time in a column named "close")"));
    CHECK(problem_in("date,close\n2027-12-24,13:00\n2027-12-24,\n").ends_with("line 2 gives this date other hours"));
    CHECK(problem_in("date,name\n") == "days.csv: expected at least one date, but found none");
    CHECK(problem_in("") == "days.csv: expected at least one date, but found none");
}
