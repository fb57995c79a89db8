#include "cron_fields.hpp"

#include <array>
#include <string>
#include <utility>
#include <vigil/core/parse_number.hpp>

#include "wording.hpp"

namespace vigil::calendar::detail {
namespace {

struct field_kind {
    const char* name;
    unsigned least;
    unsigned most;
    std::string_view words{};  // three letters for each value, from the least
};

constexpr field_kind second_field{"second", 0, 59};
constexpr field_kind minute_field{"minute", 0, 59};
constexpr field_kind hour_field{"hour", 0, 23};
constexpr field_kind day_field{"day of the month", 1, 31};
constexpr field_kind month_field{"month", 1, 12, "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"};
constexpr field_kind weekday_field{"day of the week", 0, 7, "SUNMONTUEWEDTHUFRISAT"};
constexpr field_kind week_field{"week", 1, 5};

std::vector<std::string_view> pieces(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> found;
    for (std::size_t start = 0; start <= text.size(); start += found.back().size() + 1) {
        found.push_back(text.substr(start, text.find_first_of(separators, start) - start));
    }
    return found;
}

std::string_view spelt_out(std::string_view word) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> shorthands{{{"@YEARLY", "0 0 1 1 *"},
                                                                                       {"@ANNUALLY", "0 0 1 1 *"},
                                                                                       {"@MONTHLY", "0 0 1 * *"},
                                                                                       {"@WEEKLY", "0 0 * * 0"},
                                                                                       {"@DAILY", "0 0 * * *"},
                                                                                       {"@MIDNIGHT", "0 0 * * *"},
                                                                                       {"@HOURLY", "0 * * * *"}}};
    for (const auto& [shorthand, meaning] : shorthands) {
        if (word == shorthand) return meaning;
    }
    return word;
}

class cron_reader {
public:
    explicit cron_reader(std::string_view expression) : expression_{expression} {}

    cron_fields read() const {
        std::string capitals{expression_};
        for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        auto fields = pieces(capitals, " \t\r\n");
        std::erase(fields, "");
        if (fields.size() == 1) fields = pieces(spelt_out(fields.front()), " ");
        if (fields.size() == 5) fields.insert(fields.begin(), "0");
        if (fields.size() != 6) fail("expected five fields, or six with the seconds first");

        cron_fields result;
        result.seconds = list(fields[0], second_field);
        result.minutes = list(fields[1], minute_field);
        result.hours = list(fields[2], hour_field);
        result.months = list(fields[4], month_field);
        for (const std::string_view item : pieces(fields[3], ",")) add_day(result, item);
        for (const std::string_view item : pieces(fields[5], ",")) add_weekday(result, item);
        result.either_day = fields[3].find_first_of("*?") != 0 && fields[5].find_first_of("*?") != 0;
        return result;
    }

private:
    void add_day(cron_fields& result, std::string_view item) const {
        if (item == "L") {
            result.last_day = true;
        } else {
            result.days |= range(item, day_field);
        }
    }

    void add_weekday(cron_fields& result, std::string_view item) const {
        const auto weekday = [&](std::size_t size) {
            return std::chrono::weekday{value(item.substr(0, size), weekday_field)};
        };
        if (const std::size_t mark = item.find('#'); mark != std::string_view::npos) {
            result.nth_weekdays.emplace_back(weekday(mark)[value(item.substr(mark + 1), week_field)]);
        } else if (item.size() > 1 && item.ends_with('L')) {
            result.nth_weekdays.emplace_back(weekday(item.size() - 1)[std::chrono::last]);
        } else {
            const std::uint64_t values = range(item, weekday_field);
            result.weekdays |= (values | values >> 7) & 0x7f;  // Sunday is both 0 and 7
        }
    }

    std::uint64_t list(std::string_view field, const field_kind& kind) const {
        std::uint64_t values = 0;
        for (const std::string_view item : pieces(field, ",")) values |= range(item, kind);
        return values;
    }

    // *, 5, 5-20, and each of these with a step such as /3.
    std::uint64_t range(std::string_view item, const field_kind& kind) const {
        const std::size_t slash = item.find('/');
        const bool stepped = slash != std::string_view::npos;
        const unsigned step = stepped ? value(item.substr(slash + 1), {"step", 1, kind.most + 1}) : 1;
        const std::string_view bounds = item.substr(0, slash);

        unsigned first = kind.least;
        unsigned last = kind.most;
        if (const std::size_t dash = bounds.find('-'); dash != std::string_view::npos) {
            first = value(bounds.substr(0, dash), kind);
            last = value(bounds.substr(dash + 1), kind);
            if (&kind == &weekday_field && first > 0 && last == 0) last = 7;
            if (last < first) fail("the range " + quoted_text(bounds) + " runs backwards; write it as two");
        } else if (bounds != "*" && bounds != "?") {
            first = value(bounds, kind);
            if (!stepped) last = first;
        }
        std::uint64_t values = 0;
        for (unsigned each = first; each <= last; each += step) values |= std::uint64_t{1} << each;
        return values;
    }

    unsigned value(std::string_view text, const field_kind& kind) const {
        for (std::size_t place = 0; 3 * place < kind.words.size(); ++place) {
            if (text == kind.words.substr(3 * place, 3)) return kind.least + static_cast<unsigned>(place);
        }
        const auto number = vigil::detail::parse_number<unsigned>(text);
        if (!number || *number < kind.least || *number > kind.most) {
            fail(std::string{"expected the "} + kind.name + ", from " + std::to_string(kind.least) + " to " +
                 std::to_string(kind.most) + ", found " + quoted_text(text));
        }
        return *number;
    }

    [[noreturn]] void fail(const std::string& problem) const {
        refuse("cron(" + quoted_text(expression_) + "): " + problem);
    }

    std::string_view expression_;
};

}  // namespace

cron_fields read_cron(std::string_view expression) { return cron_reader{expression}.read(); }

}  // namespace vigil::calendar::detail
