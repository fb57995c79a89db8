// Random periods against a model that steps through the C library's clocks, a quarter of an hour at a time.
#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "support.hpp"

namespace {

constexpr minutes tick{15};
constexpr std::size_t ticks = days{8} / tick;

struct Modelled {
    period real;
    std::vector<bool> on;
};

class period_maker {
public:
    period_maker(const char* name, timestamp start, std::mt19937& random) : place_{name}, random_{random} {
        set_c_zone(name);
        for (std::size_t i = 0; i < ticks; ++i) {
            const timestamp time = start + tick * static_cast<int>(i);
            const timestamp shown = time + seconds{c_local(time).tm_gmtoff};
            furthest_.push_back(i == 0 ? shown : std::max(shown, furthest_.back()));
        }
    }

    Modelled make(int depth) {
        if (depth == 0) return hours_on_two_weekdays();
        const Modelled a = make(depth - 1);
        const Modelled b = make(static_cast<int>(below(static_cast<unsigned>(depth))));
        const auto zip = [&](const period& real, auto rule) {
            Modelled result{real, {}};
            for (std::size_t i = 0; i < ticks; ++i) result.on.push_back(rule(a.on[i], b.on[i]));
            return result;
        };
        const unsigned choice = below(4);
        if (choice == 0) return zip(a.real || b.real, std::logical_or<bool>{});
        if (choice == 1) return zip(a.real && b.real, std::logical_and<bool>{});
        if (choice == 2) return zip(a.real.except(b.real), std::greater<bool>{});
        return zip(!a.real, [](bool on, bool) { return !on; });
    }

    unsigned below(unsigned bound) { return static_cast<unsigned>(random_() % bound); }

private:
    // Most start or end in the small hours, when clocks change.
    minutes time_of_day() { return tick * static_cast<int>(below(below(2) == 0 ? 96 : 14)); }

    Modelled hours_on_two_weekdays() {
        const weekday first{below(7)};
        const weekday second = below(2) == 0 ? Saturday : Sunday;
        const minutes from = time_of_day();
        const minutes until = time_of_day();
        Modelled result{place_.on(first, second).between(from, until), {}};
        for (const timestamp shown : furthest_) {
            const sys_days today = floor<days>(shown);
            const auto chosen = [&](sys_days day) { return weekday{day} == first || weekday{day} == second; };
            const bool begun = shown - today >= from;
            const bool ended = shown - today >= until;
            result.on.push_back(from < until ? chosen(today) && begun && !ended
                                             : (chosen(today) && begun) || (chosen(today - days{1}) && !ended));
        }
        return result;
    }

    zone place_;
    std::mt19937& random_;
    std::vector<timestamp> furthest_;
};

}  // namespace

TEST_CASE("random periods, their starts and their business time agree with a model, in any order of asking") {
    std::mt19937 random{5};
    const std::pair<const char*, year_month_day> changes[] = {
        {"America/New_York", 2027y / 3 / 14},   {"America/New_York", 2060y / 11 / 7},
        {"Australia/Lord_Howe", 2027y / 4 / 4}, {"Australia/Lord_Howe", 2027y / 10 / 3},
        {"America/Sao_Paulo", 2018y / 2 / 18},  {"America/Sao_Paulo", 2018y / 11 / 4},
        {"Antarctica/Troll", 2027y / 10 / 31},  {"Pacific/Apia", 2011y / 12 / 30}};
    for (const auto& [name, date] : changes) {
        const timestamp start = utc(date) - days{4};
        const auto time_of = [&](std::size_t place) { return start + tick * static_cast<int>(place); };
        period_maker maker{name, start, random};
        for (int round = 0; round < 12; ++round) {
            const auto [real, on] = maker.make(round % 4);
            const int length = 1 + static_cast<int>(maker.below(40));
            const business_time span = real.counting(tick * length);
            const schedule starts = real.starts();
            INFO(span.describe());

            for (std::size_t i = 0, asked = 0; asked < 200; ++asked) {
                i = (i + (maker.below(20) == 0 ? maker.below(ticks) : maker.below(3))) % ticks;
                const nanoseconds past = maker.below(2) == 0 ? 0ns : tick - 1ns;
                const timestamp time = time_of(i) + past;
                CHECK(real.contains(time) == on[i]);

                std::size_t next = i + 1;
                while (next < ticks && (on[next - 1] || !on[next])) ++next;
                if (next < ticks) CHECK(starts.next_after(time) == time_of(next));

                nanoseconds left = tick * length + (on[i] ? past : 0ns);
                std::size_t final = i;
                for (; final < ticks && (!on[final] || left > tick); ++final) left -= on[final] ? tick : 0min;
                if (final < ticks) CHECK(span.next_after(time) == time_of(final) + left);
            }
        }
    }
}
