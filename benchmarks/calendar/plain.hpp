// Calendars as one writes them by hand, with date's tz and standard containers.
#pragma once

// g++ reports a false positive inside date.h, although that is a system header.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/tz.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <chrono>
#include <istream>
#include <map>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vigil/core/time.hpp>

namespace plain {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using vigil::timestamp;

class new_york {
public:
    void add_holiday(std::chrono::sys_days day) { holidays_.insert(day.time_since_epoch().count()); }
    void add_half_day(std::chrono::sys_days day) { half_days_.insert(day.time_since_epoch().count()); }

    date::local_time<nanoseconds> local(timestamp time) const { return zone_->to_local(time); }

    bool is_rush(timestamp time) const {
        const auto [day, clock] = split(time);
        if (date::weekday{day} != date::Friday || clock < 16h || clock >= 18h) return false;
        return date::year_month_day{day}.month() == date::year_month_day{day + date::weeks{1}}.month();
    }

    bool is_open(timestamp time) const {
        const auto [day, clock] = split(time);
        return trades_on(day) && clock >= opening && clock < closing_on(day);
    }

    timestamp next_open_or_close(timestamp time) const {
        for (auto day = split(time).day;; ++day) {
            if (!trades_on(day)) continue;
            if (const timestamp open = at(day, opening); open > time) return open;
            if (const timestamp close = at(day, closing_on(day)); close > time) return close;
        }
    }

    timestamp next_close(timestamp time) const {
        auto [day, clock] = split(time);
        if (clock >= closing_on(day)) ++day;
        while (!trades_on(day)) ++day;
        return at(day, closing_on(day));
    }

    // 17:00 on the last trading day of the month.
    timestamp next_month_end(timestamp time) const {
        const date::year_month_day today{split(time).day};
        for (date::year_month month = today.year() / today.month();; month += date::months{1}) {
            date::local_days day{month / date::last};
            while (!trades_on(day)) --day;
            if (const timestamp due = at(day, 17h); due > time) return due;
        }
    }

    // Each quarter of an hour from 09:00 to 16:45, Monday to Friday.
    timestamp next_quarter(timestamp time) const {
        auto [day, clock] = split(time);
        clock = std::max<nanoseconds>((clock / 15min + 1) * 15min, 9h);
        for (; clock >= 17h || is_weekend(day); ++day) clock = 9h;
        return at(day, clock);
    }

    timestamp after_trading(timestamp start, nanoseconds left) const {
        for (auto [day, clock] = split(start);; ++day, clock = 0h) {
            if (!trades_on(day)) continue;
            const nanoseconds from = std::max(clock, opening);
            if (from + left <= closing_on(day)) return at(day, from + left);
            left -= std::max(closing_on(day) - from, 0ns);
        }
    }

private:
    static constexpr nanoseconds opening = 9h + 30min;

    struct reading {
        date::local_days day;
        nanoseconds clock;
    };

    reading split(timestamp time) const {
        const auto shown = local(time);
        const auto day = date::floor<date::days>(shown);
        return {day, shown - day};
    }
    timestamp at(date::local_days day, nanoseconds clock) const { return zone_->to_sys(day + clock); }

    static bool is_weekend(date::local_days day) { return date::weekday{day}.iso_encoding() > 5; }
    bool trades_on(date::local_days day) const {
        return !is_weekend(day) && !holidays_.contains(day.time_since_epoch().count());
    }
    nanoseconds closing_on(date::local_days day) const {
        return half_days_.contains(day.time_since_epoch().count()) ? 13h : 16h;
    }

    const date::time_zone* zone_ = date::locate_zone("America/New_York");
    std::unordered_set<std::int64_t> holidays_;
    std::unordered_set<std::int64_t> half_days_;
};

// Rows such as 2027-11-26,13:00 under a header. It checks nothing.
inline std::map<date::sys_days, std::chrono::minutes> read_holidays(std::istream&& file) {
    std::map<date::sys_days, std::chrono::minutes> closes;
    std::string line;
    std::getline(file, line);
    while (std::getline(file, line)) {
        std::istringstream row{line};
        date::sys_days day;
        date::from_stream(row, "%F,", day);
        date::from_stream(row, "%R", closes[day]);
    }
    return closes;
}

}  // namespace plain
