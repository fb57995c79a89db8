#include <map>

#include "support.hpp"

using namespace shop;

TEST_CASE_FIXTURE(Desk, "a base type takes its subtypes, as a type or by name") {
    desk.subscribe(events_of<Message>(), forever, noting("m"));
    desk.subscribe(events_of("Order"), forever, noting("o"));
    desk.subscribe(events_of<Iceberg>(), forever, noting("i"));
    desk.subscribe(events_of<Message>().where("priority", ">", 0), forever, noting("p"));
    detector.push(Order{{at(0), 1}});
    detector.push(Iceberg{{{at(0), 2}}, 1});
    detector.push(Ack{{at(0), 3}, 0.5});
    CHECK(take() == "mO1 oO1 mI2 oI2 iI2 pI2 mA3 pA3");
}

TEST_CASE_FIXTURE(Desk, "a topic takes those below it, and * any one level") {
    desk.subscribe(on_topic("eu"), forever, noting("a"));
    desk.subscribe(on_topic("eu/de").where("id", ">", 2), forever, noting("b"));
    desk.subscribe(events_of<Order>().on_topic("*/de/*"), forever, noting("c"));
    int id = 0;
    for (const char* topic : {"eu", "eu/de", "eu/de/bonds", "europe/de", "us/de/x/y", ""})
        detector.push(Order{{at(0), ++id}, topic});
    detector.push(Ack{});
    CHECK(take() == "aO1 aO2 aO3 bO3 cO3 cO5");
}

namespace wire {

struct [[gnu::packed]] Tick {
    char kind;
    const double price;
    char symbol[4];
};
BOOST_DESCRIBE_STRUCT(Tick, (), (kind, price, symbol))

inline std::string event_topic(const Tick& tick) {
    return tick.kind != '?' ? std::string{tick.kind} : throw std::runtime_error{"no kind"};
}

}  // namespace wire

TEST_CASE("a packed struct with a const member and a topic function") {
    const broker<wire::Tick> feed;
    engine detector{feed};
    const auto id = detector[feed].subscribe(
        on_topic("T").where(where("symbol", "==", "MSFT") && where("kind", "==", 'T') && where("price", ">", 1)),
        forever, mailbox{});
    detector.push(wire::Tick{'T', 2, {'M', 'S', 'F', 'T'}}, at(1));
    detector.push(wire::Tick{'T', 3, "MSF"}, at(1));
    CHECK_SAYS(refusal([&] { detector.push(wire::Tick{'?', 4, "A"}, at(1)); }, error_kind::condition_threw), "no kind");
    const auto pulled = detector[feed].pull(id, 9);
    REQUIRE(pulled.size() == 1);
    CHECK(+pulled[0].get<wire::Tick>().price == 2);
    CHECK(pulled[0].time() == at(1));
}

TEST_CASE_FIXTURE(Desk, "each kind of field is compared with its own kind of value") {
    const Order sample{{at(0), 1}, "t", 1.5, 7, Side::sell, true, {3}, 2s, Venue{"XNY", 0.25}};
    const auto passes = [&](const filter& content) {
        const auto id = desk.subscribe(events_of<Order>().where(content), forever, mailbox{});
        detector.push(sample);
        return drain(id) == "O1";
    };
    CHECK(passes(where("side", "==", "sell") && where("side", "=", Side::sell) && where("side", ">", "buy")));
    CHECK(passes(where("hidden", "==", true) && where("lots", "==", Lots{3}) && where("lots", "<", 3.5)));
    CHECK(passes(where("life", "==", 2s) && where("life", ">", 1999999us) && where("time", "<", at(1))));
    CHECK(passes(where("venue.code", "==", std::string{"XNY"}) && one_of("qty", {5, 7, 7})));
    CHECK(passes(one_of("topic", std::vector<std::string>{"s", "t"})));
    const char unended[2][3]{{'X', 'N', 'Y'}, {'S'}};
    CHECK(passes(where("topic", "==", sample.topic.c_str()) && where("venue.code", "==", unended[0])));
    CHECK_FALSE(passes(one_of("qty", std::vector<int>{})));
    CHECK_FALSE(passes(where("hidden", "!=", true) || where("life", "<", 2s) || where("side", "==", "buy")));
}

TEST_CASE_FIXTURE(Desk, "what cannot be right is refused by name, and changes nothing") {
    const auto said = [&](const interest<>& wanted) { return refusal([&] { desk.subscribe(wanted, 1s, noting()); }); };
    const auto orders = events_of("Order");
    CHECK(said(events_of("Ack").where("price", ">", 1)) ==
          "there is no field \"price\" in Ack; the fields are: time, id, priority");
    CHECK(said(orders.where("price", ">", "10")) ==
          "the field \"price\" is a number, so it cannot be compared with text");
    CHECK_SAYS(said(orders.where("topic", "==", 1)), "is text, so it cannot be compared with a number");
    CHECK_SAYS(said(orders.where("life", "<", 5)), "is a duration");
    CHECK_SAYS(said(orders.where("hidden", "==", 1)), "is a bool");
    CHECK_SAYS(said(orders.where("side", "==", "short")), "no value \"short\"; its described values are: buy, sell");
    CHECK_SAYS(said(orders.where("side", "==", notice_kind::lost)), "another enum");
    CHECK_SAYS(said(orders.where("route", "==", 1)), "is a list");
    CHECK_SAYS(said(orders.where("qty", "contains", 1)), "contains needs text");
    CHECK_SAYS(said(orders.where(where("qty", ">", 1) || where("qyt", ">", 1))), "no field \"qyt\"");
    CHECK(said(events_of("Ordre")) == "there is no event type \"Ordre\"; there are: Order, Message, Iceberg, Ack");
    CHECK(said(matches_of("acked")) == "there is no rule \"acked\"; there are: none");
    CHECK_SAYS(said(events_of("Ack").on_topic("eu")), "have no topic");
    CHECK_SAYS(refusal([] { static_cast<void>(where("qty", "=>", 1)); }), "\"=>\" is not a comparison");
    CHECK_SAYS(refusal([] { static_cast<void>(on_topic("eu//de")); }), "empty level");
    const filter many = one_of("qty", std::vector<int>(1000));
    CHECK_SAYS(refusal([&] { static_cast<void>(many && many); }), "1000000 comparisons");
    CHECK_SAYS(refusal([&] { desk.subscribe(orders, 1s, Callback{}); }), "cannot be empty");
    CHECK(desk.subscriptions().empty());
}

TEST_CASE_FIXTURE(Desk, "the indexes find just what testing every filter would, as subscriptions come and go") {
    Dice dice;
    std::map<subscription_id, Trial> trials;
    std::vector<subscription_id> told;
    const Callback tell = [&](const Notice& n) { told.push_back(n.subscription()); };
    std::size_t passed = 0;
    for (int round = 0; round < 500; ++round) {
        while (trials.size() < 300) {
            Trial added = dice.trial();
            if (dice.below(3) == 0) {
                const int low = dice.below(40) - 20;
                const int high = low + dice.below(1 << dice.below(6));
                const bool on_id = dice.below(2) == 0;
                const char* const name = on_id ? "id" : "price";
                added = {where(name, ">=", low) && where(name, "<=", high), [=](const Order& o) {
                             return on_id ? o.id >= low && o.id <= high : o.price >= low && o.price <= high;
                         }};
            }
            trials.emplace(desk.subscribe(events_of<Order>().where(added.content), forever, tell), added);
        }
        const Order next = dice.order(round);
        std::vector<subscription_id> expected;
        for (const auto& [id, trial] : trials) {
            if (trial.passes(next)) expected.push_back(id);
        }
        detector.push(next);
        REQUIRE(std::exchange(told, {}) == expected);
        passed += expected.size();
        std::erase_if(trials, [&](const auto& each) { return dice.below(60) == 0 && desk.unsubscribe(each.first); });
    }
    CHECK(passed > 10'000);
}

TEST_CASE_FIXTURE(Desk, "a range is not reached by an event whose cell merely has the same code") {
    const auto share_of = [](std::int64_t id) { return detail::scramble(detail::pubsub::ordinal_of(id)); };
    const std::uint64_t qty = 5 + share_of(1) - share_of(2);
    desk.subscribe(events_of<Order>().where(where("id", "==", 1) && where("qty", ">=", 5) && where("qty", "<=", 5)),
                   forever, noting());
    detector.push(Order{{at(0), 2}, "", 0, qty});
    detector.push(Order{{at(0), 1}, "", 0, 5});
    CHECK(take() == "O1");
}
