// date's own Posix::time_zone cannot read these rules: it refuses the negative time in America/Nuuk's.
#include "zone_footer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <functional>

namespace vigil::calendar::detail {
namespace {

using namespace std::chrono;

// A mistake is remembered rather than returned, which lets the grammar below read straight through.
class zone_scanner {
public:
    explicit zone_scanner(std::string_view text) : rest_{text} {}

    bool is_valid() const { return valid_; }
    void require(bool condition) { valid_ = valid_ && condition; }
    bool is_at(char c) const { return rest_.starts_with(c); }

    std::string_view take(std::uint64_t size) {
        require(size <= rest_.size());
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    std::string_view take_until(std::string_view any) { return take(rest_.find_first_of(any)); }
    bool skip(char c) { return is_at(c) && !take(1).empty(); }

    std::uint64_t big_endian(std::size_t size) {
        std::uint64_t value = 0;
        for (const char byte : take(size)) value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    }

    unsigned number(unsigned least, unsigned most) {
        unsigned value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        require(error == std::errc{} && value >= least && value <= most);
        take(static_cast<std::size_t>(end - rest_.data()));
        return valid_ ? value : least;
    }

private:
    std::string_view rest_;
    bool valid_ = true;
};

// Passes over a header and its data, and gives the time of the last change there. date cannot tell that, since it drops
// a change that alters nothing, and a slim file may end with one just to say where its rule takes over.
timestamp skip_listed_changes(zone_scanner& in, std::size_t time_size) {
    in.require(in.take(20).starts_with("TZif"));
    const std::uint64_t indicators = in.big_endian(4) + in.big_endian(4);
    const std::uint64_t leaps = in.big_endian(4);
    const std::uint64_t changes = in.big_endian(4);
    const std::uint64_t types = in.big_endian(4);
    const std::uint64_t characters = in.big_endian(4);

    timestamp latest = horizon_start;
    if (changes > 0) {
        in.take((changes - 1) * time_size);
        const sys_seconds listed{seconds{static_cast<std::int64_t>(in.big_endian(time_size))}};
        latest = std::clamp(vigil::detail::to_timestamp(listed), horizon_start, horizon_end);
    }
    in.take(changes + types * 6 + characters + leaps * (time_size + 4) + indicators);
    return latest;
}

std::string read_abbreviation(zone_scanner& in) {
    if (!in.skip('<')) return std::string{in.take_until("+-0123456789,\n")};
    std::string name{in.take_until(">")};
    in.skip('>');
    return name;
}

seconds read_signed_time(zone_scanner& in, unsigned most_hours) {
    const bool negative = !in.skip('+') && in.skip('-');
    seconds time = hours{in.number(0, most_hours)};
    if (in.skip(':')) time += minutes{in.number(0, 59)};
    if (in.skip(':')) time += seconds{in.number(0, 59)};
    return negative ? -time : time;
}

// The rule counts hours west of Greenwich.
seconds read_offset(zone_scanner& in) { return -read_signed_time(in, 24); }

std::function<sys_days(year)> read_yearly_day(zone_scanner& in) {
    if (in.skip('M')) {
        const month in_month{in.number(1, 12)};
        in.require(in.skip('.'));
        const unsigned week = in.number(1, 5);
        in.require(in.skip('.'));
        const weekday on{in.number(0, 6)};
        if (week == 5) return [=](year y) { return sys_days{y / in_month / weekday_last{on}}; };
        return [=](year y) { return sys_days{y / in_month / on[week]}; };
    }
    if (in.skip('J')) {  // counts the days of a year with no 29 February
        const year_month_day usual = sys_days{2001y / January / 1} + days{in.number(1, 365) - 1};
        return [=](year y) { return sys_days{y / usual.month() / usual.day()}; };
    }
    return [passed = days{in.number(0, 365)}](year y) { return sys_days{y / January / 1} + passed; };
}

// Its time is on the clocks as they were before it.
auto read_yearly_change(zone_scanner& in, const clock_change& before, const clock_change& after) {
    in.require(in.skip(','));
    auto day_in = read_yearly_day(in);
    const seconds time = (in.skip('/') ? read_signed_time(in, 167) : 2h) - before.offset;
    return [=](year y) { return clock_change{day_in(y) + time, after.offset, after.abbreviation}; };
}

std::vector<clock_change> read_rule(zone_scanner& in, timestamp from) {
    clock_change standard{from, {}, read_abbreviation(in)};
    standard.offset = read_offset(in);
    if (in.is_at('\n')) return {standard};

    clock_change summer{from, standard.offset + 1h, read_abbreviation(in)};
    if (!in.is_at(',')) summer.offset = read_offset(in);
    const auto start = read_yearly_change(in, standard, summer);
    const auto end = read_yearly_change(in, summer, standard);

    std::vector<clock_change> changes;
    for (year y = std::max(year_month_day{floor<days>(from)}.year() - years{1}, first_year); y <= last_year; ++y) {
        std::array both{start(y), end(y)};
        if (both[1].from < both[0].from) std::swap(both[0], both[1]);  // south of the equator
        for (clock_change& change : both) {
            change.from = from = std::max(change.from, from);
            changes.push_back(std::move(change));
        }
    }
    return changes;
}

}  // namespace

std::optional<std::vector<clock_change>> changes_by_footer(std::string_view file) {
    zone_scanner in{file};
    std::vector<clock_change> changes;
    skip_listed_changes(in, 4);
    if (const bool has_footer = in.is_valid() && file[4] != '\0'; has_footer) {
        const timestamp last_listed = skip_listed_changes(in, 8);
        in.require(in.skip('\n'));
        if (!in.is_at('\n')) changes = read_rule(in, last_listed);
        in.require(in.skip('\n'));
    }
    return in.is_valid() ? std::optional{std::move(changes)} : std::nullopt;
}

}  // namespace vigil::calendar::detail
