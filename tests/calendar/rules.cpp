// Calendars inside an engine.
#include <vigil/vigil.hpp>

#include "support.hpp"

namespace {

struct Order {
    timestamp time;
    int size = 0;
};
struct Ack {
    timestamp time;
};

constexpr auto order = vigil::event<Order, "order">;
constexpr auto ack = vigil::event<Ack, "ack">;
constexpr auto order_size = vigil::field<&Order::size>;

timestamp in_new_york(year_month_day date, nanoseconds time) { return zone{"America/New_York"}.instant(date, time); }
std::string shown(timestamp time) { return fmt::format("{:%a %R} ", zone{"America/New_York"}.to_tm(time)); }

}  // namespace

TEST_CASE("a period is a condition, and business time is a deadline") {
    std::string alerts;
    const auto unacked =
        vigil::sequence(order.where(nyse() && order[order_size] > 10), vigil::not_within(nyse().trading(2h), ack));
    vigil::engine detector{
        vigil::rule("unacked", unacked).global().then([&](const auto& m) { alerts += shown(m.time()); })};
    detector.push(Order{in_new_york(2027y / 11 / 24, 9h), 50});
    detector.push(Order{in_new_york(2027y / 11 / 24, 10h), 50});
    detector.push(Order{in_new_york(2027y / 11 / 24, 11h), 5});
    detector.push(Order{in_new_york(2027y / 11 / 24, 15h), 50});
    detector.push(Order{in_new_york(2027y / 11 / 26, 12h), 50});
    detector.push(Ack{in_new_york(2027y / 11 / 29, 10h)});
    detector.advance_to(in_new_york(2027y / 12 / 1, 0h));
    CHECK(alerts == "Wed 12:00 Fri 10:30 ");

    detector.advance_to(in_new_york(2028y / 12 / 1, 0h));
    CHECK_THROWS_WITH_AS(detector.push(Order{in_new_york(2028y / 12 / 29, 15h), 50}),
                         doctest::Contains("NYSE covers 2003 to 2028, but not 2029"), vigil::error);
    CHECK_THROWS_WITH_AS(detector.push(Order{in_new_york(2029y / 1 / 2, 15h), 50}),
                         doctest::Contains("NYSE covers 2003 to 2028, but not 2029"), vigil::error);
}

TEST_CASE("a period switches a rule on and off, and it and a schedule end the rule's instances") {
    std::string ends;
    vigil::engine detector{
        vigil::rule("orders", order).global().during(cme_equities()).end_at(nyse().open()).on_end([&](const auto& end) {
            ends += fmt::format("{}{} {}, ", shown(end.time()), end.matches(), end.cause());
        })};
    for (const auto time : {17h, 19h, 23h}) detector.push(Order{in_new_york(2027y / 3 / 14, time)});
    for (const auto time : {1h, 12h, 17h}) detector.push(Order{in_new_york(2027y / 3 / 15, time)});
    CHECK(ends == "Mon 09:30 3 time up, Mon 17:00 1 period over, ");
}

TEST_CASE("a schedule cuts batches") {
    std::string totals;
    const auto today = [] { return vigil::view(order).batch(nyse().close()); };
    vigil::engine detector{vigil::rule("volume", vigil::end_of(today())).global().then([&](const auto& m) {
        totals += fmt::format("{}{}, ", shown(m.time()), m[today().count()]);
    })};
    for (const auto time : {10h, 15h, 16h}) detector.push(Order{in_new_york(2027y / 11 / 24, time)});
    detector.advance_to(in_new_york(2027y / 12 / 1, 0h));
    CHECK(totals == "Wed 16:00 2, Fri 13:00 1, ");
}
