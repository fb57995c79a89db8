// Several publishers, and those that restart, join late, die or are given what they cannot send.
#include <map>

#include "../../src/nats/feed.hpp"
#include "desk.hpp"

namespace desk {
namespace {

TEST_CASE("publishers are merged by time and then by number, and time waits for each") {
    auto options = on_shared_server("merged");
    options.publishers = 2;
    const nats::cluster spread = join(options);

    const std::vector<Event> events = flow(1'500, 11);
    const auto is_second = [](const Event& each) { return each.index() % 2 == 1; };
    std::multimap<std::pair<timestamp, bool>, Event> merged;
    for (const Event& each : events) merged.emplace(std::pair{time_of(each), is_second(each)}, each);
    OneEngine one;
    for (const auto& [place, each] : merged) one.push({&each, 1});

    nats::publisher second{spread, {.number = 2}};
    for (const Event& each : events) is_second(each) ? second.push(each) : void();
    second.finish();
    {
        const Worker ann{spread, brisk("ann")};
        REQUIRE(spread.wait_until_idle(2min));
    }
    CHECK(spread.status().at(0).waiting_for == 1U);
    CHECK(!spread.status().at(0).time);
    CHECK(nats::reader{options}.rest().empty());

    const Worker bob{spread, brisk("bob")};  // who has to fetch what was waiting
    nats::publisher first{spread, {.batch = 1'000}};
    for (const Event& each : events) is_second(each) ? void() : first.push(each);
    first.finish();
    one.check(spread, options);
    CHECK(!spread.status().at(0).waiting_for);
    CHECK_THROWS_AS(first.push(events.back()), std::logic_error);
}

TEST_CASE("a publisher that died with a round half sent is continued without a gap or a repeat") {
    const auto options = on_shared_server("resumed");
    const nats::cluster spread = join(options);
    const Worker ann{spread, brisk("ann")};
    const std::vector<Event> events = flow(1'500, 12);

    const nats::detail::site& here = *spread.shared();
    const nats::detail::jetstream server{here.link};
    nats::detail::feed dying{here, server, 1};
    const auto gather = [&](std::size_t until) {
        while (dying.position < until) {
            std::visit(
                [&]<class E>(const E& each) {
                    dying.push(*here.layout.type_with(&detail::type_token<E>), &each, each.time);
                },
                events[dying.position++]);
        }
        return dying.batches().take();
    };
    const auto retried = gather(500);
    server.store(retried);
    server.store(retried);
    const auto torn = gather(700);
    server.store(std::span{torn}.first(1));

    nats::publisher successor{spread};
    CHECK(successor.position() == 500);
    server.store(torn);
    server.store(gather(800));
    CHECK(mentions(refusal(nats::failure::replaced, [&] { dying.flush(); }),
                   "another publisher has started as number 1"));

    successor.push(std::span{events}.subspan(successor.position()));
    successor.flush();
    OneEngine one;
    one.push(events);
    one.check(spread, options);
    CHECK(nats::reader{options, nats::output::dead_letters}.rest().empty());
    CHECK(nats::publisher{spread}.position() == events.size());

    // One that does not ask where to resume goes on after the input that only one partition has.
    nats::detail::feed last{here, server, 1};
    ++last.position;
    last.push_unheard(time_of(events.back()) + 1s);
    const auto reaches_one = last.batches().take();
    server.store(std::span{reaches_one}.first(1));
    nats::publisher unasked{spread};
    unasked.end_instances();
    CHECK(unasked.position() == events.size() + 2);
    CHECK(unasked.now() == time_of(events.back()) + 1s);
}

TEST_CASE("a publisher that joins late starts at the cluster's time, and one that is retired holds nobody up") {
    const auto options = on_shared_server("late");
    const nats::cluster spread = join(options);
    const Worker ann{spread, brisk("ann")};
    const std::vector<Event> events{Order{timestamp{5s}, 1, "eve", "A", 1}, Order{timestamp{5s}, 2, "eve", "A", 1},
                                    Ack{timestamp{5010ms}, 1}};
    nats::publisher first{spread};
    first.push(events[0]);
    first.flush();
    {
        nats::publisher newcomer{spread, {.number = 9}};
        CHECK(newcomer.now() == timestamp{5s});
        CHECK_THROWS_WITH_AS(newcomer.push(std::vector<Event>{Ack{timestamp{4s}, 2}, events[1]}),
                             doctest::Contains("the cluster had gone past it when this publisher joined"), error);
    }
    first.push(events[2]);
    first.advance_to(timestamp{6s});
    first.flush();
    REQUIRE(spread.wait_until_idle(2min));
    CHECK(spread.status().at(0).waiting_for == 9U);
    CHECK(spread.status().at(0).time == timestamp{5s});

    spread.retire(9);
    OneEngine one;
    one.push(events);
    one.advance_to(timestamp{6s});
    one.check(spread, options);
}

TEST_CASE("what fits no message is refused or shortened, and the rest goes on") {
    const auto options = on_shared_server("large");
    const nats::cluster spread = join(options);
    const Worker ann{spread, brisk("ann")};
    nats::publisher feed{spread};
    CHECK_THROWS_WITH_AS(feed.push(Order{timestamp{1s}, 1, std::string(20'000, 'x'), "A", 1}),
                         doctest::Contains("it has 20032 bytes, and a message has room for 15295"), error);
    CHECK_THROWS_WITH_AS(feed.advance_to(timestamp::max()), doctest::Contains("check its unit"), error);
    feed.push(Order{timestamp{1s}, 2, std::string(5'000, '\n'), "A", 1});
    feed.advance_to(timestamp{2s});
    feed.finish();
    REQUIRE(spread.wait_until_idle(2min));
    const std::vector<std::string> matches = nats::reader{options}.rest();
    REQUIRE(matches.size() == 1);
    CHECK(matches[0].ends_with(R"("key":2,"steps":null})"));
    CHECK_THROWS_AS(nats::publisher(spread, {.number = 255}), std::invalid_argument);
}

}  // namespace
}  // namespace desk
