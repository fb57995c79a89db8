#include <vigil/record/csv/table.hpp>
#include <vigil/record/holidays.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <map>
#include <utility>

#include "ascii.hpp"

namespace vigil::record {
namespace {

using std::chrono::sys_days;

constexpr std::string_view wanted_date = "a date such as 2027-12-24 or 24 Dec 2027";

std::optional<timestamp> with_month_name(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == ',' || c == '-' || c == '/' || c == '.'; }, ' ');
    for (const char* pattern : {"%d %b %Y", "%b %d %Y", "%a %d %b %Y", "%a %b %d %Y"}) {
        if (const auto time = time_pattern{pattern}.parse(text)) return time;
    }
    return std::nullopt;
}

std::optional<sys_days> parse_date(std::string_view text, date_order order) {
    auto time = date_time{.order = order}.parse(text);
    if (!time) time = with_month_name(std::string{text});
    if (!time || *time != std::chrono::floor<std::chrono::days>(*time)) return std::nullopt;
    return std::chrono::floor<std::chrono::days>(*time);
}

bool is_date(std::string_view text) {
    return parse_date(text, date_order::day_first) || parse_date(text, date_order::month_first);
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return detail::equal_as_names(text, name); });
}

struct time_or_none {
    static std::optional<std::optional<std::chrono::nanoseconds>> parse(std::string_view text) {
        if (is_one_of(text, {"", "closed", "n/a"})) return std::optional<std::chrono::nanoseconds>{};
        std::string stamp = "1970-01-01 " + std::string{text};
        if (text.ends_with('.')) std::erase(stamp, '.');  // 1:00 p.m.
        const auto time = date_time{}.parse(stamp);
        const bool has_offset = date_time{std::chrono::hours{1}}.parse(stamp) == time;
        if (!time || has_offset) return std::nullopt;
        return time->time_since_epoch();
    }
    static std::string expected(std::string_view /*found*/) {
        return "a local time such as 13:00, or nothing for a day off";
    }
};

// Read as a day off, such a row would be wrong in silence.
bool speaks_of_hours(std::string_view text) {
    const auto mentions = [&](std::string_view words) {
        return !std::ranges::search(text, words, {}, detail::to_lower).empty();
    };
    const std::size_t colon = text.find(':');
    const bool has_time = colon != std::string_view::npos && colon > 0 && detail::is_digit(text[colon - 1]);
    return (has_time && !date_time{}.parse(text)) || detail::equal_as_names(text, "early") ||
           std::ranges::any_of(std::array{"half", "partial", "early clos", "early_clos", "earlyclos"}, mentions);
}

std::size_t count_numbers(std::string_view text) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (detail::is_digit(text[i]) && (i == 0 || !detail::is_digit(text[i - 1]))) ++count;
    }
    return count;
}

// The date stays text until the whole file has shown the order of day and month.
struct holiday_row {
    location where;
    std::string date;
    std::optional<std::chrono::nanoseconds> opens;
    std::optional<std::chrono::nanoseconds> closes;
};

class holiday_table {
public:
    holiday_table(source input, const csv_options& options)
        : table_{std::move(input), options, std::array{detail::column_request{{"date", 1}, false, is_date}}},
          date_{table_.indexes().front()},
          opens_{find({"open", "opens", "open time", "opening time", "late open", "market open"})},
          closes_{find({"close", "closes", "close time", "closing time", "early close", "market close"})} {
        // A first date that is misspelt must not pass for a heading.
        if (date_ < table_.header().size() && count_numbers(table_.header()[date_]) > 1) {
            throw read_error{{table_.file(), table_.preamble().size(), date_ + 1},
                             detail::mismatch(wanted_date, table_.header()[date_])};
        }
    }

    std::vector<holiday_row> read_all() {
        std::vector<holiday_row> rows;
        while (table_.next()) rows.push_back(read_row());
        if (rows.empty()) throw read_error{{table_.file()}, "expected at least one date, but found none"};
        return rows;
    }

private:
    static constexpr std::size_t absent = ~std::size_t{0};

    std::size_t find(std::initializer_list<std::string_view> names) const {
        const auto header = table_.header();
        const auto found = std::ranges::find_if(header, [&](std::string_view name) { return is_one_of(name, names); });
        return found != header.end() ? static_cast<std::size_t>(found - header.begin()) : absent;
    }

    location place_of(std::size_t index) const {
        return {table_.file(), table_.line(), index + 1, index < table_.header().size() ? table_.header()[index] : ""};
    }

    std::optional<std::chrono::nanoseconds> time_in(std::size_t index) {
        return index < table_.width() ? table_.read(index, time_or_none{}) : std::nullopt;
    }

    holiday_row read_row() {
        const std::string_view date = date_ < table_.width() ? detail::trim(table_.text(date_).text) : "";
        holiday_row row{place_of(date_), std::string{date}, time_in(opens_), time_in(closes_)};
        for (std::size_t i = 0; i < table_.width() && !row.opens && !row.closes; ++i) {
            if (i != date_ && speaks_of_hours(table_.text(i).text)) {
                throw read_error{place_of(i), excerpt(table_.text(i).text) +
                                                  " suggests a short day: give its time in a column named \"close\""};
            }
        }
        return row;
    }

    detail::csv_table table_;
    std::size_t date_;
    std::size_t opens_;
    std::size_t closes_;
};

date_order order_shown_by(const std::vector<holiday_row>& rows) {
    for (const holiday_row& row : rows) {
        const bool day_first = parse_date(row.date, date_order::day_first).has_value();
        const bool month_first = parse_date(row.date, date_order::month_first).has_value();
        if (day_first != month_first) return day_first ? date_order::day_first : date_order::month_first;
    }
    return date_order::unknown;
}

sys_days date_in(const holiday_row& row, date_order order) {
    if (const auto date = parse_date(row.date, order)) return *date;
    std::string_view wanted =
        order == date_order::day_first ? "a date with its day first" : "a date with its month first";
    if (order == date_order::unknown) {
        wanted = "a date whose day and month cannot be confused (pass date_order::day_first or month_first)";
    }
    throw read_error{row.where, detail::mismatch(is_date(row.date) ? wanted : wanted_date, row.date)};
}

}  // namespace

calendar::holidays read_holidays(source input, date_order order, const csv_options& options) {
    const std::vector<holiday_row> rows = holiday_table{std::move(input), options}.read_all();
    if (order == date_order::unknown) order = order_shown_by(rows);

    std::map<sys_days, const holiday_row*> by_date;
    for (const holiday_row& row : rows) {
        const holiday_row& first = *by_date.emplace(date_in(row, order), &row).first->second;
        if (first.opens != row.opens || first.closes != row.closes) {
            throw read_error{row.where, "line " + std::to_string(first.where.line) + " gives this date other hours"};
        }
    }

    std::vector<calendar::special_day> days;
    calendar::holidays years;
    for (const auto& [date, row] : by_date) {
        calendar::special_day& day = days.emplace_back(date);
        day.opens = row->opens;
        day.closes = row->closes;
        const std::chrono::year year = day.date.year();
        if (years.years().empty() || years.years().back() != year) years = years.covering(year, year);
    }
    return years.with(calendar::holidays{std::move(days)});
}

}  // namespace vigil::record
