#include <vigil/record/format/defaults.hpp>

#include <cstdint>
#include <record/format/spelling.hpp>

#include "support.hpp"

namespace formats {

using namespace vigil::record;
using namespace std::chrono;

TEST_CASE("integers are checked against their type's range") {
    CHECK(integer<std::uint8_t>{}.parse("255") == 255);
    CHECK(integer<std::int64_t>{}.parse("-9223372036854775808") == INT64_MIN);
    CHECK(integer<int, 16>{}.parse("20002020") == 0x20002020);
    for (const std::string_view text : {"256", "-1", "", "1x", "1.5", "0x10", "99999999999999999999999"}) {
        CHECK_MESSAGE(!integer<std::uint8_t>{}.parse(text), text);
    }
    CHECK(integer<std::int8_t>{}.expected("") == "a whole number from -128 to 127");
}

TEST_CASE("floating point must be finite") {
    CHECK(floating<double>{}.parse("-1.25e2") == -125.0);
    for (const std::string_view text : {"nan", "inf", "1e999", "", "1.2.3"}) {
        CHECK_MESSAGE(!floating<double>{}.parse(text), text);
    }
}

TEST_CASE("fixed point is exact or refused") {
    constexpr fixed_point<4> ticks;
    CHECK(ticks.parse("585.33") == 5'853'300);
    CHECK(ticks.parse("-0.0001") == -1);
    CHECK(ticks.parse("7") == 70'000);
    CHECK(ticks.parse("5.510000000") == 55'100);
    CHECK(ticks.parse("922337203685477.5807") == INT64_MAX);
    for (const std::string_view text : {"0.00001", "922337203685477.5808", "922337203685478", "1.-2", "--1", "-", ""}) {
        CHECK_MESSAGE(!ticks.parse(text), text);
    }
    CHECK(fixed_point<2, std::uint16_t>{}.parse("655.35") == 65'535);
    CHECK(!fixed_point<2, std::uint16_t>{}.parse("655.36"));
    CHECK(!fixed_point<2, std::uint16_t>{}.parse("-0.01"));
}

TEST_CASE("numbers are rewritten plainly") {
    using detail::plain_number;
    CHECK(plain_number("+12", '.') == "12");
    CHECK(plain_number("100.0", '.') == "100");
    CHECK(plain_number("-.5", '.') == "-0.5");
    CHECK(plain_number("1,234,567.5", '.') == "1234567.5");
    CHECK(plain_number("1.234,50", ',') == "1234.5");
    CHECK(plain_number("1 234,5", ',') == "1234.5");
    CHECK(plain_number("5.8533e+02", '.') == "585.33");
    CHECK(plain_number("1e-05", '.') == "0.00001");
    CHECK(plain_number("1.43044E+12", '.') == "143044e7");
    for (const std::string_view text : {"1,23", "1234,567", "0,123", "1,", ".", "", "1e", "+-1", "12 apples"}) {
        CHECK_MESSAGE(!plain_number(text, '.'), text);
    }
}

TEST_CASE("names ignore letter case unless it tells them apart") {
    const named<int> names{{"buy", 1}, {"Ab", 2}, {"aB", 3}, {"-1", 4}};
    CHECK(names.parse("BUY") == 1);
    CHECK(names.parse("aB") == 3);
    CHECK(names.parse("-1.0") == 4);
    CHECK(!names.parse("ab"));
    CHECK(!names.parse("bu"));
    CHECK(!names.parse(""));
    CHECK(names.expected("") == R"(one of "buy", "Ab", "aB", "-1")");
}

TEST_CASE("fixed text is padded and never cut") {
    CHECK(char_array<4>{' '}.parse("AB") == std::array{'A', 'B', ' ', ' '});
    CHECK(char_array<2>{}.parse("AB") == std::array{'A', 'B'});
    CHECK(!char_array<2>{}.parse("ABC"));
}

TEST_CASE("counts of time are read exactly") {
    CHECK(unix_time<seconds>{}.parse("1672620536.000000001") == utc(2023y / 1 / 2, 48min + 56s + 1ns));
    CHECK(unix_time<milliseconds>{}.parse("1672620536001") == utc(2023y / 1 / 2, 48min + 56s + 1ms));
    CHECK(unix_time<nanoseconds>{}.parse("-1") == vigil::timestamp{-1ns});
    CHECK_MESSAGE(!unix_time<seconds>{}.parse("1672620536001"), "milliseconds, taken for seconds");

    const since_midnight<seconds> new_york{2012y / June / 21, -4h};
    CHECK(new_york.parse("34200.004241176999") == utc(2012y / 6 / 21, 13h + 30min + 4'241'176ns));
    CHECK(!new_york.parse("-1"));
    CHECK(!new_york.parse("34200000"));
    CHECK(!new_york.parse("34200.0000000001x"));
}

TEST_CASE("ISO 8601 and its relatives") {
    const auto afternoon = utc(2024y / 3 / 20, 14h + 5min);
    for (const std::string_view text :
         {"2024-03-20T14:05:00Z", "2024-03-20t14:05z", "2024-03-20 14:05:00.000 UTC", "2024.03.20 14:05",
          "20240320T1405", "2024/3/20 2:05 PM", "20240320-14:05:00", "20240320 140500000", "20240320140500",
          "2024-03-20T10:05:00-04:00", "2024-03-20 19:35:00 +0530", "2024-03-21T00:05+10", "20/03/2024 14:05",
          "3/20/2024 14:05"}) {
        CHECK_MESSAGE(date_time{}.parse(text) == afternoon, text);
    }
    CHECK(date_time{}.parse("2024-03-20T14:05:00,1234567899") == afternoon + 123'456'789ns);
    CHECK(date_time{}.parse("2024-02-29") == utc(2024y / 2 / 29, 0h));
    CHECK(date_time{}.parse("2024-02-29 12:30 am") == utc(2024y / 2 / 29, 30min));
    CHECK(date_time{.zone = -4h}.parse("2024-03-20 10:05") == afternoon);
    CHECK(date_time{.zone = -4h}.parse("2024-03-20 14:05Z") == afternoon);

    for (const std::string_view text :
         {"", "2023-02-29", "2024-13-01", "2024-03-20T", "2024-03-20 24:00", "2024-03-20 14:60", "2024-03-20 14:05:60",
          "2024-03-20 14:05:00.", "2024-03-20 14:05 EST", "2024-03-20 13:05 PM", "2024-03-20 14:05+25", "9999-01-01",
          "20/03/24", "2024-03-20 '1:00", "14:05:00", "1710943500", "1710101010101"}) {
        CHECK_MESSAGE(!date_time{}.parse(text), text);
    }
}

TEST_CASE("a day is not mistaken for a month") {
    CHECK(!date_time{}.parse("01/02/2024"));
    CHECK(date_time{}.expected("01/02/2024").find("date_time::order") != std::string::npos);
    CHECK(date_time{}.parse("02/02/2024") == utc(2024y / 2 / 2, 0h));
    CHECK(date_time{.order = date_order::day_first}.parse("01/02/2024") == utc(2024y / 2 / 1, 0h));
    CHECK(date_time{.order = date_order::month_first}.parse("01/02/2024") == utc(2024y / 1 / 2, 0h));
    CHECK(!date_time{.order = date_order::month_first}.parse("20/02/2024"));
}

TEST_CASE("any format of the date library") {
    const time_pattern pattern{"%d %b %Y %T", 1h};
    CHECK(pattern.parse("20 Mar 2024 15:05:00.000000001") == utc(2024y / 3 / 20, 14h + 5min + 1ns));
    CHECK(time_pattern{"%F %R %z", 1h}.parse("2024-03-20 10:05 -0400") == utc(2024y / 3 / 20, 14h + 5min));
    CHECK(time_pattern{"%d%b%y"}.parse("20Mar24") == utc(2024y / 3 / 20, 0h));
    CHECK(!pattern.parse("20 Mar 2024 15:05:00 and more"));
    CHECK(!pattern.parse("20 Mar 9999 15:05:00"));
    CHECK(!pattern.parse("30 Feb 2024 15:05:00"));
}

TEST_CASE("a named zone follows its clocks, and refuses a time that they skipped or repeated") {
    const date_time new_york{"America/New_York"};
    CHECK(new_york.parse("2024-01-15 09:30") == utc(2024y / 1 / 15, 14h + 30min));
    CHECK(new_york.parse("2024-07-15 09:30") == utc(2024y / 7 / 15, 13h + 30min));
    for (const std::string_view text : {"2024-03-10 02:30", "2024-11-03 01:30"}) {
        CHECK(!new_york.parse(text));
        CHECK(new_york.expected(text).starts_with("a time that the clocks of America/New_York showed exactly once"));
    }
    const since_midnight<seconds> spring{2024y / 3 / 10, "America/New_York"};
    CHECK(spring.parse("3600") == utc(2024y / 3 / 10, 6h));
    CHECK(spring.parse("34200") == utc(2024y / 3 / 10, 13h + 30min));
    CHECK(spring.expected("9000") == new_york.zone.expected());
    CHECK_THROWS_AS(vigil::record::time_zone{"New York"}, std::invalid_argument);
}

TEST_CASE("the quick way to read a number agrees with the slow, at every length and place of the point") {
    int accepted = 0;
    const auto agrees = [&](const auto& format, const std::string& text) {
        const std::string padded = text + "1.23456789012345";
        vigil::record::detail::value_of<decltype(format)> value{};
        if (!format.parse_quickly({{padded.data(), text.size()}}, value)) return true;
        ++accepted;
        return format.parse(text) == value;
    };
    for (const std::string digits : {"12345678901234567890123", "-9223372036854775808000", "99999000000000000000000"}) {
        for (std::size_t size = 0; size <= digits.size(); ++size) {
            for (std::size_t place = 2; place <= size + 2; ++place) {
                for (const char mark : {'.', '/', ':', '\xAE'}) {
                    std::string text = digits.substr(0, size);
                    if (place < size) text[place] = mark;
                    CHECK_MESSAGE((agrees(integer<std::int64_t>{}, text) && agrees(integer<std::uint16_t>{}, text) &&
                                   agrees(floating<double>{}, text) && agrees(fixed_point<4>{}, text)),
                                  text);
                }
            }
        }
    }
    CHECK(accepted > 1000);
}

}  // namespace formats
