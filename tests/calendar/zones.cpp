#include <date/tz_private.h>

#include <calendar/zone_database.hpp>
#include <calendar/zone_footer.hpp>
#include <filesystem>
#include <fstream>
#include <vigil/record/format/times.hpp>

#include "support.hpp"

namespace {

using vigil::calendar::detail::zone_rules;

// Each change that Vigil knows is checked to the second, and a probe every two months finds any that it lacks.
std::string first_difference(const zone_rules& rules, timestamp start) {
    const timestamp end = utc(2101y / 1 / 1);
    for (timestamp time = start; time < end;) {
        const zone_rules::era& era = rules.era_at(time);
        const std::tm expected = c_local(time);
        if (era.offset != seconds{expected.tm_gmtoff} || rules.abbreviation(era) != expected.tm_zone) {
            return fmt::format("{} at {:%F %T}", rules.name(), expected);
        }
        time = time == era.until - 1s ? era.until : std::min<timestamp>(time + days{61}, era.until - 1s);
    }
    return "";
}

// A file with one change in 1970, and then this rule.
std::string file_with_rule(const std::string& rule) {
    const std::string header = "TZif2" + std::string(15, '\0');
    const std::string counts = std::string(15, '\0') + '\1' + std::string(8, '\0');
    return header + std::string(24, '\0') + header + counts + std::string(9, '\0') + '\n' + rule + '\n';
}

}  // namespace

TEST_CASE("every zone agrees with the C library up to 2100, from fat files and from slim") {
    namespace fs = std::filesystem;
    for (const char* form : {"fat", "slim"}) {
        int zones = 0;
        for (const fs::directory_entry& file : fs::recursive_directory_iterator{fs::path{ZONE_FORMS} / form}) {
            if (!file.is_regular_file()) continue;
            // date reads only the system's database, so the way to this file starts there.
            const date::time_zone listed{fs::relative(file, "/usr/share/zoneinfo"), date::detail::undocumented{}};
            set_c_zone(":" + file.path().string());
            CHECK(first_difference(vigil::calendar::detail::read_zone(listed, file), utc(1900y / 1 / 1)) == "");
            ++zones;
        }
        CHECK(zones > 400);
    }
}

TEST_CASE("the system's zones are found by name, and are right after 2037") {
    for (const char* name : {"America/New_York", "US/Eastern", "America/Nuuk", "Australia/Lord_Howe", "UTC"}) {
        set_c_zone(name);
        for (const timestamp time : {utc(1700y / 1 / 1), utc(2050y / 1 / 1), utc(2050y / 7 / 1), utc(2261y / 7 / 1)}) {
            CHECK(fmt::format("{:%a %j %F %T %z %Z}", zone{name}.to_tm(time)) ==
                  fmt::format("{:%a %j %F %T %z %Z}", c_local(time)));
        }
    }
    const vigil::record::date_time new_york{"America/New_York"};
    CHECK(new_york.parse("2050-07-15 09:30") == utc(2050y / 7 / 15, 13h + 30min));
    CHECK(new_york.parse("2050-03-13 03:00") == utc(2050y / 3 / 13, 7h));
    CHECK(new_york.parse("2050-11-06 02:00") == utc(2050y / 11 / 6, 7h));
    for (const char* text : {"2050-03-13 02:00", "2050-03-13 02:59", "2050-11-06 01:00", "2050-11-06 01:59"}) {
        CHECK(!new_york.parse(text));
    }
}

TEST_CASE("the forms of rule that no zone uses today agree with the C library too") {
    for (const char* rule : {"AAA3BBB,J60/1:30,J300", "AAA-3:15:20BBB-5,59/-100,299/150", "<-03>+3"}) {
        const auto changes = vigil::calendar::detail::changes_by_footer(file_with_rule(rule));
        REQUIRE(changes);
        set_c_zone(rule);
        CHECK(first_difference({rule, *changes}, utc(1971y / 1 / 1)) == "");
    }
    const zone_rules all_year{"", *vigil::calendar::detail::changes_by_footer(file_with_rule("EST5EDT,0/0,J365/25"))};
    CHECK(all_year.era_at(utc(2030y / 1 / 1, 5h) - 1ns).offset == -4h);
    CHECK(all_year.era_at(utc(2030y / 1 / 1, 5h)).offset == -4h);
}

TEST_CASE("a local time is the first instant at which the clocks showed it, or jumped over it") {
    const zone new_york{"America/New_York"};
    CHECK(new_york.instant(2027y / 3 / 14, 1h + 59min) == utc(2027y / 3 / 14, 6h + 59min));
    CHECK(new_york.instant(2027y / 3 / 14, 2h + 30min) == utc(2027y / 3 / 14, 7h));
    CHECK(new_york.instant(2027y / 11 / 7, 1h + 30min) == utc(2027y / 11 / 7, 5h + 30min));
    CHECK(new_york.instant(local_days{2027y / 11 / 7} + 2h) == utc(2027y / 11 / 7, 7h));
    CHECK(new_york.local(utc(2027y / 11 / 7, 6h + 30min)) == local_days{2027y / 11 / 7} + 1h + 30min);
    CHECK(new_york.date_of(utc(2027y / 1 / 1, 4h)) == 2026y / 12 / 31);
}

TEST_CASE("an unknown zone, a missing database and a damaged file are each named") {
    using namespace vigil::calendar::detail;
    CHECK(refusal([] { return zone{"New York"}; }) ==
          R"(the system has no time zone "New York"; use a name such as "America/New_York")");
    for (const char* name : {"", "America", "../zoneinfo/UTC", "zone.tab"}) {
        CHECK(refusal([&] { return zone{name}; }).starts_with("the system has no time zone"));
    }
    CHECK(refusal([] { return &find_zone("Asia/Baku", "/no/such/folder"); }) ==
          "there is no zone database in /no/such/folder; install the tzdata package");
    CHECK(refusal([] {
              return &find_zone("Asia/Baku", ZONE_FORMS);
          }).ends_with("Asia/Baku is damaged, or is not a zone file; reinstall the tzdata package"));
    CHECK(refusal<std::out_of_range>([] { return zone{"UTC"}.local(no_time); }) ==
          "calendars cover 1678 to 2261, not 2262");

    const std::string whole_file = file_with_rule("EST5EDT,M3.2.0,M11.1.0");
    for (std::size_t size = 0; size < whole_file.size(); size += 7) {
        CHECK(!changes_by_footer(whole_file.substr(0, size)));
    }
    for (const char* rule : {"EST", "EST5EDT", "EST5EDT,M13.2.0,M11.1.0", "<EST5"}) {
        CHECK(!changes_by_footer(file_with_rule(rule)));
    }
}
