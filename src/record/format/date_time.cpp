// One pass over the common ways to write a time. date::parse needs the exact format, and a stream for each value.
#include <vigil/record/format/times.hpp>

#include <algorithm>

#include "../ascii.hpp"
#include "calendar.hpp"

namespace vigil::record {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::nanoseconds;
using std::chrono::seconds;

// A mistake is remembered rather than returned, which lets the grammar below read straight through.
class scanner {
public:
    explicit scanner(std::string_view text) : rest_{text} {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] bool read_everything() const { return valid_ && at_end(); }
    void require(bool condition) { valid_ = valid_ && condition; }

    [[nodiscard]] std::size_t digits_ahead() const {
        return static_cast<std::size_t>(std::ranges::find_if_not(rest_, detail::is_digit) - rest_.begin());
    }

    bool skip_one_of(std::string_view characters) {
        const bool found = !at_end() && std::ranges::find(characters, rest_.front()) != characters.end();
        if (found) rest_.remove_prefix(1);
        return found;
    }

    bool skip_word(std::string_view word) {
        const bool found = detail::equal_ignoring_case(rest_.substr(0, word.size()), word);
        if (found) rest_.remove_prefix(word.size());
        return found;
    }

    unsigned number(std::size_t digits) {
        require(rest_.size() >= digits && digits > 0);
        if (!valid_) return 0;
        unsigned value = 0;
        for (std::size_t i = 0; i < digits; ++i) {
            require(detail::is_digit(rest_[i]));
            value = 10 * value + static_cast<unsigned>(rest_[i] - '0');
        }
        rest_.remove_prefix(digits);
        return valid_ ? value : 0;
    }

    unsigned one_or_two_digits() { return rest_.size() > 1 && detail::is_digit(rest_[1]) ? number(2) : number(1); }

    nanoseconds fraction_of_second() {
        const std::size_t digits = digits_ahead();
        const std::size_t kept = std::min<std::size_t>(digits, 9);
        const nanoseconds value{number(kept) * detail::powers_of_ten[9 - kept]};
        rest_.remove_prefix(digits - kept);
        return value;
    }

private:
    std::string_view rest_;
    bool valid_ = true;
};

std::optional<timestamp> read_date(scanner& in, date_order order) {
    constexpr std::string_view separators = "-/.";
    const std::size_t digits = in.digits_ahead();
    const bool compact = digits >= 8;
    const bool year_first = digits >= 4;

    const unsigned first = year_first ? in.number(4) : in.one_or_two_digits();
    in.require(compact || in.skip_one_of(separators));
    const unsigned second = in.one_or_two_digits();
    in.require(compact || in.skip_one_of(separators));
    if (year_first) return detail::midnight_of(static_cast<int>(first), second, in.one_or_two_digits());

    const auto year = static_cast<int>(in.number(4));
    const auto day_first = detail::midnight_of(year, second, first);
    const auto month_first = detail::midnight_of(year, first, second);
    if (order != date_order::unknown) return order == date_order::day_first ? day_first : month_first;
    if (day_first && month_first && day_first != month_first) return std::nullopt;
    return day_first ? day_first : month_first;
}

nanoseconds read_time_of_day(scanner& in) {
    const std::size_t digits = in.digits_ahead();
    const bool compact = digits > 2;
    in.require(!compact || digits == 4 || digits % 3 == 0);  // HHMM, or HHMMSS and whole groups of decimals

    unsigned hour = in.one_or_two_digits();
    in.require(compact || in.skip_one_of(":"));
    const unsigned minute = in.number(2);
    unsigned second = 0;
    nanoseconds fraction{};
    if (compact ? digits > 4 : in.skip_one_of(":")) {
        second = in.number(2);
        if (digits > 6 || in.skip_one_of(".,")) fraction = in.fraction_of_second();
    }

    in.skip_one_of(" ");
    if (const bool afternoon = in.skip_word("PM"); afternoon || in.skip_word("AM")) {
        in.require(hour >= 1 && hour <= 12);
        hour = hour % 12 + (afternoon ? 12 : 0);
        in.skip_one_of(" ");
    }
    in.require(hour < 24 && minute < 60 && second < 60);
    return hours{hour} + minutes{minute} + seconds{second} + fraction;
}

std::optional<minutes> read_utc_offset(scanner& in) {
    if (in.at_end()) return std::nullopt;
    if (in.skip_word("Z") || in.skip_word("UTC") || in.skip_word("GMT")) return minutes{0};

    const bool west = in.skip_one_of("-");
    in.require(west || in.skip_one_of("+"));
    const unsigned hour = in.number(2);
    const unsigned minute = in.skip_one_of(":") || !in.at_end() ? in.number(2) : 0;
    in.require(hour < 24 && minute < 60);
    const minutes offset = hours{hour} + minutes{minute};
    return west ? -offset : offset;
}

}  // namespace

[[gnu::flatten]] std::optional<timestamp> date_time::parse(std::string_view text) const {
    scanner in{text};
    const auto midnight = read_date(in, order);
    nanoseconds time_of_day{};
    if (!in.at_end()) {
        in.skip_one_of("Tt -");
        time_of_day = read_time_of_day(in);
    }
    const auto offset = read_utc_offset(in);
    if (!midnight || !in.read_everything()) return std::nullopt;
    return offset ? *midnight + time_of_day - *offset : zone.to_utc(*midnight + time_of_day);
}

std::string date_time::expected(std::string_view found) const {
    if (date_time{.order = order}.parse(found)) return zone.expected();
    if (order == date_order::unknown && date_time{.order = date_order::day_first}.parse(found)) {
        return "a date whose day and month cannot be confused (set date_time::order to day_first or month_first)";
    }
    if (detail::parse_number<double>(found)) return "a date and time (for a number, use unix_time or since_midnight)";
    return "a date and time such as 2024-03-20T09:30:00.125Z";
}

}  // namespace vigil::record
