// Three rules that know when markets are open, run for New York and London in March 2027. New York changes its clocks
// on the 14th and London on the 28th, so for two weeks they are four hours apart instead of five.
#include <fmt/chrono.h>

#include <string>
#include <vigil/calendar.hpp>
#include <vigil/vigil.hpp>

using namespace vigil;
using namespace std::chrono_literals;

enum class Venue { new_york, london };

struct Trade {
    timestamp time;
    Venue venue;
    double price;
};

struct Query {
    timestamp time;
    Venue venue;
    int id;
};

struct Reply {
    timestamp time;
    int id;
};

constexpr auto trade = event<Trade, "trade">;
constexpr auto next_trade = event<Trade, "next_trade">;
constexpr auto query = event<Query, "query">;
constexpr auto reply = event<Reply, "reply">;
constexpr auto venue = field<&Trade::venue, &Query::venue>;
constexpr auto price = field<&Trade::price>;
constexpr auto id = field<&Query::id, &Reply::id>;

const calendar::zone new_york{"America/New_York"};
const calendar::zone london{"Europe/London"};

void report(timestamp time, const std::string& what) {
    fmt::print("{:%a %d %b %R %Z} | {:%R %Z}  {}\n", new_york.to_tm(time), london.to_tm(time), what);
}

void watch(any_engine<Trade, Query, Reply>& detector, Venue here, const calendar::market& market) {
    const std::string name = market.describe();
    const auto traded = trade.where(trade[venue] == here);

    // Marking the close: a trade in the last ten minutes, at more than 1% above the day's mean.
    const auto today = view(traded).batch(market.close());
    const auto marking = traded.where(market.last(10min) && trade[price] > 1.01 * today.mean(price));
    detector.add(rule(name + " close", marking).global().cooldown(10min).then([=](const auto& m) {
        report(m.time(), fmt::format("{} trades at {:.2f} just before the close, against a mean of {:.2f}", name,
                                     m[trade].price, m[today.mean(price)]));
    }));

    // Nights, weekends and holidays do not count as silence.
    const auto silence = not_within(market.trading(15min), next_trade.where(next_trade[venue] == here));
    detector.add(rule(name + " feed", sequence(traded, silence)).global().then([=](const auto& m) {
        report(m.time(), name + " is open, but its feed has been silent for 15 minutes");
    }));

    const auto unanswered = sequence(query.where(query[venue] == here), not_within(market.trading(2h), reply));
    detector.add(rule(name + " replies", unanswered).per(id).then([=](const auto& m) {
        report(m.time(), fmt::format("query {} to {} has had no reply for two trading hours", m.key(), name));
    }));
}

timestamp march(const calendar::zone& place, int day, std::chrono::minutes time) {
    return place.instant(2027y / std::chrono::March / day, time);
}

int main() {
    const calendar::market nyse = calendar::nyse();
    const calendar::market lse = calendar::lse();
    any_engine<Trade, Query, Reply> detector;
    watch(detector, Venue::new_york, nyse);
    watch(detector, Venue::london, lse);

    // New York's feed comes up at 14:30 in London, as it did the week before, which on the 15th is an hour late.
    const auto outage = calendar::between(march(new_york, 15, 0h), march(london, 15, 14h + 30min));
    const auto ramp = lse.last(5min) && london.on(2027y / 3 / 17);

    for (timestamp now = march(london, 12, 0h); now < march(london, 31, 0h); now += 1min) {
        detector.advance_to(now);
        if (nyse.contains(now) && !outage.contains(now)) detector.push(Trade{now, Venue::new_york, 200});
        if (lse.contains(now)) detector.push(Trade{now, Venue::london, ramp.contains(now) ? 51.0 : 50.0});

        // Each comes at 16:00 in London. The last is on the eve of Easter, over which London changes its clocks.
        if (now == march(london, 12, 16h)) detector.push(Query{now, Venue::new_york, 1});
        if (now == march(london, 19, 16h)) detector.push(Query{now, Venue::new_york, 2});
        if (now == march(london, 22, 16h)) detector.push(Query{now, Venue::london, 3});
        if (now == march(london, 23, 9h)) detector.push(Reply{now, 3});
        if (now == march(london, 25, 16h)) detector.push(Query{now, Venue::london, 4});
    }
}
