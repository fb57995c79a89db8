// What callbacks are given.
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <ranges>
#include <vector>

#include "support.hpp"

using namespace support;

namespace desk {

enum class Side { buy, sell };
BOOST_DESCRIBE_ENUM(Side, buy, sell)

struct Order {
    timestamp time;
    char symbol[4];
    Side side;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, symbol, side))

struct Depth {
    int levels[3];
};
BOOST_DESCRIBE_STRUCT(Depth, (), (levels))

struct Fill {
    timestamp time;
    char symbol[4];
    double price;
};

struct Done {
    timestamp time;
    char symbol[4];
};

}  // namespace desk

BOOST_HANA_ADAPT_STRUCT(desk::Fill, price);

TEST_CASE("a name is a reference, a pointer or a range, as the pattern binds it") {
    journal log;
    engine detector{rule("r", sequence(a, maybe(halt), repeat(b), c)).global().then([&](const auto& m) {
        static_assert(std::is_same_v<decltype(m[a]), const A&>);
        static_assert(std::is_same_v<decltype(m[halt]), const Halt*>);
        static_assert(std::ranges::sized_range<decltype(m[b])>);
        static_assert(std::is_same_v<std::ranges::range_reference_t<decltype(m[b])>, const B&>);
        CHECK(m[halt] == nullptr);
        CHECK_THROWS_WITH(m[halt[v]], doctest::Contains("halt[v] is unknown"));
        log.values(count(b), sum(b[v]), min(b[v]), max(b[v]), first(b[v]), last(b[v]), halt[v], value_or(halt[v], -1),
                   a[v] / c[v], a[v] / 2, a[v] / 2.0, a[v] % 4, abs(-a[v]), exists(halt))(m);
    })};
    detector.push(A{at(0), 0, 7});
    detector.push(std::vector<B>{{at(1), 0, 4}, {at(1), 0, 1}, {at(1), 0, 9}, {at(1), 0, 2}});
    detector.push(C{at(2)});
    CHECK(log.take() == "4 16 1 9 4 2 ? -1 ? 3 3.5 3 7 false");
}

TEST_CASE("a copy of a match outlives the engine") {
    const auto burst = rule("burst", count_in_window(2, 5s, a)).per(key);
    std::vector<match_of<decltype(burst)>> kept;
    {
        engine detector{burst.then([&](const auto& m) { kept.push_back(m.to_owned()); })};
        detector.push(std::vector<A>{{at(0), 3, 1}, {at(1), 3, 2}, {at(2), 3, 4}});
    }
    REQUIRE(kept.size() == 2);
    CHECK(kept[0][a].back().v == 2);
    CHECK(kept[1][sum(a[v])] == 6);
    CHECK(kept[1].time() == at(2));
    CHECK(kept[1].key() == 3);
    CHECK(kept[1].rule_name() == "burst");
}

TEST_CASE("otherwise is told the cause, the step and what was bound") {
    journal log;
    engine detector{rule("r", sequence(a, b.within(2s), c.unless(a2))).per(key).otherwise([&](const auto& m) {
        static_assert(std::is_same_v<decltype(m[a]), const A&> && std::is_same_v<decltype(m[b]), const B*>);
        log.note(fmt::format("{}:{}:{}@{}", m.cause(), m.waiting_for(), m[b] != nullptr, seconds_of(m.time())));
    })};
    detector.push(A{at(0)});
    detector.push(B{at(1)});
    detector.push(A{at(2)});
    detector.advance_to(at(9));
    CHECK(log.take() == "forbidden:c:true@2 timed out:b:false@4");
}

TEST_CASE("fmt prints a match") {
    using namespace desk;
    journal log;
    const auto print = [&](const auto& m) { log.note(fmt::format("{}", m)); };
    engine detector{
        rule("worked", sequence(event<Order, "order">, repeat(event<Fill, "fill">), event<Done, "done">).within(5s))
            .per(field<&Order::symbol, &Fill::symbol, &Done::symbol>)
            .then([&](const auto& m) { print(m.to_owned()); })
            .otherwise(print)};
    detector.push(Order{at(0) + 1ms, "IBM", Side::sell});
    detector.push(std::vector<Fill>{{at(1), "IBM", 1.5}, {at(1), "IBM", 2}});
    const std::string bound =
        "for IBM: order={time=1970-01-01T00:00:00.001000000Z, symbol=IBM, side=sell} fill=[{price=1.5}, {price=2}]";

    SUBCASE("that completed") {
        detector.push(Done{at(2), "IBM"});
        CHECK(log.take() == "worked at 1970-01-01T00:00:02.000000000Z " + bound + " done=desk::Done{...}");
    }
    SUBCASE("that failed") {
        detector.advance_to(at(9));
        CHECK(log.take() == "worked failed (timed out) at 1970-01-01T00:00:05.001000000Z " + bound);
    }
}

TEST_CASE("a member that is an array prints as a list") {
    CHECK(detail::printed(desk::Depth{{3, 2, 1}}) == "{levels=[3, 2, 1]}");
}
