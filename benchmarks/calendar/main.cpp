// Calendars beside hand-written code: asked directly, and then inside rules.
#include <deque>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>
#include <vigil/calendar.hpp>
#include <vigil/record/holidays.hpp>
#include <vigil/vigil.hpp>

#include "../duel.hpp"
#include "plain.hpp"

namespace {

using namespace vigil;
using namespace std::chrono_literals;
using std::chrono::sys_days;

struct Tick {
    timestamp time;
    std::uint32_t symbol;
    std::uint32_t order;
    std::int64_t qty;
};

struct Ack {
    timestamp time;
    std::uint32_t order;
};

constexpr auto tick = event<Tick, "tick">;
constexpr auto ack = event<Ack, "ack">;
constexpr auto symbol = field<&Tick::symbol>;
constexpr auto order = field<&Tick::order, &Ack::order>;
constexpr auto qty = field<&Tick::qty>;

constexpr sys_days first_day = 2005y / 1 / 1;
constexpr sys_days last_day = 2027y / 12 / 31;

std::uint64_t word(std::integral auto value) { return static_cast<std::uint64_t>(value); }
template <class Clock, class Duration>
std::uint64_t word(std::chrono::time_point<Clock, Duration> time) {
    return word(time.time_since_epoch().count());
}

// The rival is given the same holidays, and the file that lists them.
struct listed_days {
    plain::new_york by_hand;
    std::string file = "date,close\n";

    explicit listed_days(const calendar::market& market) {
        const calendar::day_set trading_days = market.days();
        for (sys_days day = first_day; day <= last_day + std::chrono::days{60}; ++day) {
            const bool is_closed = !trading_days.includes(day);
            if (std::chrono::weekday{day}.iso_encoding() > 5 || market.contains(day + 19h)) continue;
            is_closed ? by_hand.add_holiday(day) : by_hand.add_half_day(day);
            file += fmt::format("{:%F},{}\n", fmt::gmtime(std::chrono::sys_seconds{day}), is_closed ? "" : "13:00");
        }
    }
};

// Six weeks around the day when the clocks go back, and Thanksgiving.
std::vector<Tick> make_ticks(std::size_t count, std::uint32_t symbols) {
    std::mt19937_64 random{1};
    std::vector<Tick> ticks;
    const auto mean_gap = std::chrono::nanoseconds{std::chrono::weeks{6}} / static_cast<std::int64_t>(count);
    timestamp time = sys_days{2027y / 10 / 25};
    for (std::uint32_t n = 0; n < count; ++n) {
        time += std::chrono::nanoseconds{random() % word(2 * mean_gap.count())};
        ticks.push_back(
            {time, static_cast<std::uint32_t>(random() % symbols), n, static_cast<std::int64_t>(1 + random() % 100)});
    }
    return ticks;
}

std::vector<timestamp> scattered_times(std::size_t count) {
    std::mt19937_64 random{2};
    const std::uint64_t range = word(timestamp{last_day}) - word(timestamp{first_day});
    std::vector<timestamp> times(count);
    for (timestamp& time : times) time = first_day + std::chrono::nanoseconds{random() % range};
    return times;
}

void race_questions(std::string_view what, const std::vector<timestamp>& times, const plain::new_york& by_hand) {
    const auto ask = [&](std::string_view name, const auto& plain_answer, const auto& vigil_answer) {
        const auto all_of = [&](const auto& answer) {
            return [&] {
                std::uint64_t digest = 0;
                for (const timestamp time : times) digest = 3 * digest + word(answer(time));
                return digest;
            };
        };
        duel::race(name, times.size(), all_of(plain_answer), all_of(vigil_answer));
    };
    const auto test_of = [](const calendar::period& when) { return [when](timestamp t) { return when.contains(t); }; };
    const auto next_of = [](const auto& table) { return [table](timestamp t) { return table.next_after(t); }; };

    const calendar::zone new_york{"America/New_York"};
    const calendar::market nyse = calendar::nyse();
    const calendar::day_set fridays = new_york.on(std::chrono::Friday);

    duel::heading(what);
    ask("local time", [&](timestamp t) { return by_hand.local(t); }, [&](timestamp t) { return new_york.local(t); });
    ask(
        "Friday rush", [&](timestamp t) { return by_hand.is_rush(t); },
        test_of(fridays.between(16h, 18h).except(fridays.last_of_month())));
    ask("market open", [&](timestamp t) { return by_hand.is_open(t); }, test_of(nyse));
    ask("next close", [&](timestamp t) { return by_hand.next_close(t); }, next_of(nyse.close()));
    ask(
        "last working day", [&](timestamp t) { return by_hand.next_month_end(t); },
        next_of(nyse.days().last_of_month().at(17h)));
    ask("cron", [&](timestamp t) { return by_hand.next_quarter(t); }, next_of(new_york.cron("*/15 9-16 * * MON-FRI")));
    ask("two trading hours", [&](timestamp t) { return by_hand.after_trading(t, 2h); }, next_of(nyse.trading(2h)));
}

// `make_rule(digest)` gives a rule that adds what it finds to the digest.
auto run_rule(const std::vector<Tick>& ticks, auto make_rule, auto push) {
    return [=, &ticks] {
        std::uint64_t digest = 0;
        engine detector{make_rule(digest)};
        for (const Tick& each : ticks) push(detector, each);
        return digest;
    };
}

constexpr auto push_tick = [](auto& detector, const Tick& each) { detector.push(each); };

void race_condition(const std::vector<Tick>& ticks, const plain::new_york& by_hand) {
    const auto plain = [&] {
        std::uint64_t digest = 0;
        for (const Tick& each : ticks) {
            if (each.qty > 50 && !by_hand.is_open(each.time)) digest += each.order;
        }
        return digest;
    };
    const auto after_hours = [](std::uint64_t& digest) {
        return rule("after hours", tick.where(tick[qty] > 50 && !calendar::nyse())).global().then([&](const auto& m) {
            digest += m[tick].order;
        });
    };
    duel::race("a condition", ticks.size(), plain, run_rule(ticks, after_hours, push_tick));
}

// Every third tick of a symbol in one session. The rival keeps the next boundary, since it must act there.
void race_switch(const std::vector<Tick>& ticks, const plain::new_york& by_hand) {
    const auto plain = [&] {
        std::uint64_t digest = 0;
        std::unordered_map<std::uint32_t, int> counts;
        timestamp boundary = timestamp::min();
        bool is_open = false;
        for (const Tick& each : ticks) {
            if (each.time >= boundary) {
                counts.clear();
                is_open = by_hand.is_open(each.time);
                boundary = by_hand.next_open_or_close(each.time);
            }
            if (is_open && ++counts[each.symbol] % 3 == 0) digest += word(each.time);
        }
        return digest;
    };
    const auto thirds = [](std::uint64_t& digest) {
        return rule("thirds", count_in_window(3, 24h, tick))
            .per(symbol)
            .skip_past_match()
            .during(calendar::nyse())
            .then([&](const auto& m) { digest += word(m.time()); });
    };
    duel::race("a rule switched by a period", ticks.size(), plain, run_rule(ticks, thirds, push_tick));
}

void race_batches(const std::vector<Tick>& ticks, const plain::new_york& by_hand) {
    const auto plain = [&] {
        std::uint64_t digest = 0;
        std::unordered_map<std::uint32_t, std::int64_t> volumes;
        timestamp close = timestamp::min();
        for (const Tick& each : ticks) {
            if (each.time >= close) {
                for (const auto& [key, volume] : volumes) digest += word(close) ^ word(key * volume);
                volumes.clear();
                close = by_hand.next_close(each.time);
            }
            volumes[each.symbol] += each.qty;
        }
        return digest;
    };
    const auto daily_volume = [](std::uint64_t& digest) {
        const auto today = view(tick).batch(calendar::nyse().close());
        const auto volume = today.sum(qty);
        return rule("volume", end_of(today)).per(symbol).keep(volume).then([&digest, volume](const auto& m) {
            digest += word(m.time()) ^ word(m.key() * m[volume]);
        });
    };
    duel::race("batches cut at the close", ticks.size(), plain, run_rule(ticks, daily_volume, push_tick));
}

// Nine orders in ten are acknowledged, eight orders later.
void race_deadlines(const std::vector<Tick>& ticks, const plain::new_york& by_hand) {
    const auto plain = [&] {
        std::uint64_t digest = 0;
        std::unordered_set<std::uint32_t> waiting;
        std::deque<std::pair<timestamp, std::uint32_t>> deadlines;
        for (const Tick& each : ticks) {
            for (; !deadlines.empty() && deadlines.front().first <= each.time; deadlines.pop_front()) {
                if (waiting.erase(deadlines.front().second) > 0) digest += word(deadlines.front().first);
            }
            waiting.insert(each.order);
            deadlines.emplace_back(by_hand.after_trading(each.time, 2h), each.order);
            if (each.qty > 10) waiting.erase(each.order - 8);
        }
        return digest;
    };
    const auto unacked = [](std::uint64_t& digest) {
        return rule("unacked", sequence(tick, not_within(calendar::nyse().trading(2h), ack)))
            .per(order)
            .then([&](const auto& m) { digest += word(m.time()); });
    };
    duel::race("a deadline in trading hours", ticks.size(), plain,
               run_rule(ticks, unacked, [](auto& detector, const Tick& each) {
                   detector.push(each);
                   if (each.qty > 10) detector.push(Ack{each.time, each.order - 8});
               }));
}

void race_file(const std::string& file) {
    const auto plain = [&] { return plain::read_holidays(std::istringstream{file}).size(); };
    const auto vigil = [&] { return record::read_holidays(record::source::text(file)).days().size(); };
    duel::heading("a holiday file, per row");
    duel::race("reading", plain(), plain, vigil);
}

}  // namespace

int main() {
    const listed_days listed{calendar::nyse()};

    std::vector<timestamp> in_order;
    for (const Tick& each : make_ticks(500'000, 1)) in_order.push_back(each.time);
    race_questions("asked directly, in order of time", in_order, listed.by_hand);
    race_questions("asked directly, at random over 23 years", scattered_times(100'000), listed.by_hand);

    for (const std::uint32_t symbols : {100U, 10'000U}) {
        const std::vector<Tick> ticks = make_ticks(1'000'000, symbols);
        duel::heading(fmt::format("in a rule, with {} symbols", symbols));
        if (symbols == 100) {
            race_condition(ticks, listed.by_hand);
            race_deadlines(ticks, listed.by_hand);
        }
        race_switch(ticks, listed.by_hand);
        race_batches(ticks, listed.by_hand);
    }
    race_file(listed.file);
}
