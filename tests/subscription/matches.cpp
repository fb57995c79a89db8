#include <vigil/testing/alerts_of.hpp>

#include "watch.hpp"

using namespace shop;

TEST_CASE_FIXTURE(Desk, "matches are subscribed to by rule, topic and content") {
    desk.subscribe(all_matches(), forever, noting("all-"));
    desk.subscribe(on_topic("alerts"), forever, noting("topic-"));
    desk.subscribe(on_topic("acked"), forever, noting("name-"));
    detector.add(published({.topic = "alerts/acks"}));
    desk.subscribe(matches_of("acked").where("key", "==", "2"), forever, noting("key-"));
    desk.subscribe(matches_of("acked").where(where("order.price", ">", 5) && where("ack.priority", "==", 2)), forever,
                   noting("steps-"));
    const auto inbox = desk.subscribe(matches_of("acked"), forever, mailbox{});
    CHECK_SAYS(refusal([&] { desk.subscribe(matches_of("acked").where("fill.qty", ">", 0), 1s, noting()); }),
               "order.qty");

    detector.push(Order{{at(0), 1}, "", 9});
    detector.push(Order{{at(0), 2}, "", 9});
    detector.push(std::vector<Ack>{{{at(1), 1}, 1}, {{at(2), 1}, 2}});
    CHECK(take() == "all-acked:1 topic-acked:1 steps-acked:1");
    detector.start_empty(published());
    detector.push(Order{{at(3), 2}});
    acknowledge(2, 3);
    CHECK(take() == "all-acked:2 name-acked:2 key-acked:2");

    const Notice first = desk.pull(inbox).value();
    detector.remove("hub");
    CHECK(first.time() == at(2));
    CHECK(first[order]->price == 9);
    CHECK(first[ack]->priority == 2);
    CHECK(first[event<Ack, "other">] == nullptr);
    CHECK(first.get_if<Message>() == nullptr);
    std::string steps;
    first.for_each_event([&](std::string_view step, const Message& each) {
        steps += fmt::format("{}{} ", step, (each.time - at(0)) / 1s);
    });
    CHECK(steps == "order0 ack1 ack2 ");

    detector.push(Order{{at(3), 3}});
    CHECK_SAYS(refusal([&] { acknowledge(3, 3); }), "the broker \"hub\", which is not in this engine");
}

TEST_CASE_FIXTURE(Desk, "the fields that every match has can be used before any rule has come") {
    desk.subscribe(all_matches().where("priority", ">", 3), forever, noting());
    const auto inbox =
        desk.subscribe(everything().where("key", "==", "1"), forever, mailbox{.ranking = {by_priority()}});
    CHECK(refusal([&] { desk.subscribe(all_matches().where("kye", "==", "1"), 1s, noting()); }) ==
          "there is no field \"kye\" in any match; the fields are: rule, key, instance, priority");
    detector.add(published({.priority = 4}));
    detector.push(Order{{at(0), 1}});
    acknowledge(1);
    CHECK(drain(inbox) == "acked:1 acked:1");
}

TEST_CASE_FIXTURE(Desk, "after its rules, a broker can say that an event has just completed a match") {
    detector.remove("hub");
    detector.add(published());
    detector.add(hub);
    desk = detector[hub];
    desk.subscribe(everything(), forever, noting());
    const auto inbox = desk.subscribe(all_events(), forever, mailbox{.ranking = {by_match()}});
    desk.subscribe(all_matches(), forever, emitting([](const Notice& n) { return Iceberg{{{n.time(), 8}}}; }));
    detector.push(Order{{at(0), 1}, "twin"});
    detector.push(Iceberg{{{at(0), 1}, "twin"}});
    detector.push(std::vector<Ack>{{{at(1), 1}}, {{at(2), 1}}, {{at(3), 1}}});
    CHECK(take() == "O1 I1 A1 acked:1 A1* I8 A1");
    CHECK(drain(inbox) == "O1* A1* A1* I1 I8 A1");
}

TEST_CASE_FIXTURE(Desk, "a callback may pull the very match that it is being shown") {
    detector.add(published());
    const auto inbox = desk.subscribe(all_matches(), forever, mailbox{});
    desk.subscribe(all_matches(), forever, Callback{[&](const Notice& n) {
                       const Notice pulled = desk.pull(inbox).value();
                       heard = fmt::format("{} {} {}", pulled.subscription(), n.subscription(), n.key());
                   }});
    detector.push(Order{{at(0), 7}});
    acknowledge(7);
    CHECK(heard == "1 2 7");
}

TEST_CASE_FIXTURE(Desk, "a subscriber gets an instance of a scenario for as long as its lease") {
    const auto absent = [&] { desk.subscribe(instance_of(watch), 1s, noting()); };
    CHECK_SAYS(refusal(absent), "the scenario \"watch\" made no instance");
    desk.subscribe(all_events(), forever,
                   Callback{[&](const Notice& n) { desk.unsubscribe(n.subscription()), absent(); }});
    detector.push(std::vector<Ack>(2));
    CHECK(take() == "ended@0");

    detector.add(watch);
    const auto instances = detector[watch];
    instances.create("own", {0});
    const auto low = desk.subscribe(instance_of(watch, {10}), 10s, noting("low-"));
    const auto high = desk.subscribe(instance_of(watch, {20}), 20s, mailbox{.ranking = {by_priority("order.price")}});
    CHECK_SAYS(refusal([&] { desk.subscribe(instance_of(watch, {-1}), 1s, noting()); }), "above");
    CHECK_SAYS(refusal([&] { desk.subscribe(instance_of(watch, {13}), 1s, noting()); }), "unlucky");
    CHECK_SAYS(refusal([&] { desk.subscribe(instance_of(watch), 1s, mailbox{.ranking = {by_priority("x")}}); }),
               "no field \"x\"");
    CHECK(instances.names() == std::vector<std::string>{"own", "hub/4", "hub/5"});
    CHECK(desk.subscriptions() == std::vector{low, high});

    detector.push(std::vector<Order>{{{at(0), 1}, "", 5}, {{at(0), 2}, "", 25}, {{at(0), 3}, "", 30}});
    instances.edit(desk.status(low).instance, {1});
    detector.push(std::vector<Order>{{{at(9), 4}, "", 5}, {{at(10), 5}, "", 5}});
    CHECK(take() == "low-dear:2 low-dear:3 low-dear:4 low-expired@10");
    CHECK(instances.names() == std::vector<std::string>{"own", "hub/5"});
    CHECK(desk.pull(high)->key() == "3");
    CHECK(desk.pull(high)->instance() == "hub/5");

    instances.remove("hub/5");
    CHECK(desk.status(high).instance.empty());
    desk.unsubscribe(desk.subscribe(instance_of(watch), 1s, noting()));
    detector.advance_to(at(30));
    CHECK(instances.size() == 1);
}

TEST_CASE_FIXTURE(Desk, "a broker's replacement gives nobody the ids or the matches of its subscribers") {
    detector.add(watch);
    const auto old = desk.subscribe(instance_of(watch, {10}), forever, noting("old-"));
    detector.replace(hub);
    desk = detector[hub];
    desk.subscribe(events_of<Ack>(), forever, noting("acks-"));
    desk.subscribe(instance_of(watch, {20}), forever, noting("new-"));
    CHECK(desk.status(old).state == subscription_state::unknown);
    detector.push(std::vector<Order>{{{at(0), 1}, "", 15}, {{at(0), 2}, "", 25}});
    CHECK(take() == "new-dear:2");
}

TEST_CASE_FIXTURE(Desk, "on_start subscribes inside an engine of the test kit") {
    const auto served =
        hub.on_start([&](Hub::handle clients) { clients.subscribe(instance_of(watch, {1}), 5s, noting()); });
    const std::vector<Order> orders{{{at(50), 1}, "", 2}, {{at(55), 2}, "", 2}};
    for (int run = 0; run < 2; ++run) {
        CHECK(testing::alerts_of(orders, watch, served).size() == 1);
        CHECK(take() == "dear:1 expired@55");
    }
}
