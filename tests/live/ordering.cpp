// Merging sources, the hold, late events, the bound, thinning and errors.
#include <random>
#include <stdexcept>
#include <variant>

#include "support.hpp"

using namespace live_support;

TEST_CASE("an event leaves as soon as every source has moved past it") {
    host loop;
    auto a = loop.feeds.add_source();
    auto b = loop.feeds.add_source();
    a.push(Ack{at(1ms), 1});
    a.push(Ack{at(5ms), 3});
    CHECK(loop.target.taken.empty());
    b.push(std::variant<Ack, Order>{Order{at(2ms), 2}});
    CHECK(loop.target.taken == ids{-1, 2});
    b.advance_to(at(5ms));
    CHECK(loop.target.taken == ids{-1, 2, -3});
    b.push(Ack{{}, 4}, at(5ms));
    CHECK(loop.target.taken == ids{-1, 2, -3, -4});
}

TEST_CASE("an idle source delays the others by the hold, and a closed one not at all") {
    for (const nanoseconds lag : {0h, 24h}) {
        host loop{{.hold = 20ms}};
        auto busy = loop.feeds.add_source();
        auto idle = loop.feeds.add_source({.name = "idle"});
        busy.push(Ack{at(1ms - lag), 1});
        loop.wait(5ms);
        busy.push(Ack{at(6ms - lag), 2});
        loop.wait_until(20ms - 1ns);
        CHECK(loop.target.taken.empty());
        CHECK(loop.metrics().held.value() + loop.metrics().in_doubt.value() == 2);
        loop.wait_until(20ms);
        CHECK(loop.target.taken == ids{-1});
        loop.wait_until(25ms);
        CHECK(loop.target.taken == ids{-1, -2});

        idle.close();
        busy.push(Ack{at(25ms - lag), 3});
        CHECK(loop.target.taken.size() == 3);
        CHECK_THROWS_WITH(idle.push(Ack{}), doctest::Contains("closed"));

        idle = loop.feeds.add_source({.name = "idle"});
        busy.push(Ack{at(26ms - lag), 4});
        CHECK(loop.target.taken.size() == 3);
        CHECK(loop.metrics().sources().size() == 2);
    }
}

TEST_CASE("a source's own disorder is declared, or learned from its first late event") {
    host loop;
    SUBCASE("declared") {
        auto feed = loop.feeds.add_source({.disorder = 5ms});
        for (const int each : {4, 1, 3, 9}) feed.push(Ack{at(each * 1ms), each});
        CHECK(loop.target.taken == ids{-1, -3, -4});
        CHECK(loop.late.empty());
    }
    SUBCASE("learned") {
        auto feed = loop.feeds.add_source();
        for (const int each : {4, 1, 9, 6, 20}) feed.push(Ack{at(each * 1ms), each});
        CHECK(loop.target.taken == ids{-4, -6, -9});
        CHECK(loop.late == ids{-1});
        loop.wait(11min);
        feed.push(Ack{at(11min), 21});
        CHECK(loop.target.taken.back() == -21);
    }
}

TEST_CASE("any shuffle within the disorder comes out as a stable sort") {
    for (const unsigned seed : {1U, 2U, 3U, 4U, 5U}) {
        std::mt19937 random{seed};
        const unsigned spread = 1U << (2 * seed);  // the widest go beyond what a sorted run takes
        host loop;
        std::vector<feeds_type::source> sources(seed, loop.feeds.add_source({.disorder = spread * 1us}));
        for (unsigned i = 1; i < seed; ++i) sources[i] = loop.feeds.add_source({.disorder = spread * 1us});

        std::vector<Order> sent;
        for (int i = 0; i < 2000; ++i) {
            sent.push_back({at((i / 2 + static_cast<int>(random() % spread)) * 1us), i, std::string(20, 'x')});
            sources[random() % seed].push(sent.back());
        }
        CHECK(loop.target.taken.size() > 100);
        loop.feeds.finish();
        std::ranges::sort(sent, {}, [](const Order& each) { return std::pair{each.time, each.id}; });
        CHECK(std::ranges::equal(loop.target.taken, sent, {}, {}, &Order::id));
    }
}

TEST_CASE("the poll after a burst releases what was gathered") {
    host loop;
    auto a = loop.feeds.add_source();
    auto b = loop.feeds.add_source();
    for (int i = 1; i <= 200; ++i) {
        (i % 2 == 0 ? a : b).push(Ack{at(i * 1us), i});
        CHECK(std::ssize(loop.target.taken) >= i - (i <= 16 ? 1 : 64));
    }
    loop.feeds.poll();
    CHECK(loop.target.taken.size() == 199);
}

TEST_CASE("a source can join while events are held") {
    host loop;
    auto first = loop.feeds.add_source({.disorder = 1s});
    for (const int each : {2, 9}) first.push(Ack{at(each * 1ms), each});
    for (const int each : {3, 1, 8, 4}) loop.feeds.add_source().push(Ack{at(each * 1ms), each});
    first.push(Ack{at(5ms), 5});
    loop.feeds.finish();
    CHECK(loop.target.taken == ids{-1, -2, -3, -4, -5, -8, -9});
}

TEST_CASE("a late event is counted, and is an error unless the host chose otherwise") {
    watcher target;
    const bool as_now = [] {
        SUBCASE("as now") { return true; }
        return false;
    }();
    feeds_type feeds{target, {.take_late_as_now = as_now}};
    auto feed = feeds.add_source({.name = "venue"});
    feed.push(Ack{timestamp{10s}, 1});
    if (as_now) {
        feed.push(Ack{timestamp{9s}, 2});
        CHECK(target.times == std::vector{timestamp{10s}, timestamp{10s}});
    } else {
        CHECK_THROWS_WITH_AS(feed.push(Ack{timestamp{9s}, 2}), doctest::Contains("Ack from source \"venue\""), error);
        CHECK(target.taken == ids{-1});
    }
    CHECK(feeds.metrics().source("venue").late.value() == 1);
    CHECK(feeds.metrics().lateness.sum() == 1s);
}

TEST_CASE("at the bound the oldest event leaves early, and nothing is dropped") {
    host loop{{.capacity = 8}};
    auto fast = loop.feeds.add_source();
    auto slow = loop.feeds.add_source();
    for (int i = 1; i <= 5; ++i) fast.push(Ack{at(i * 1ms), i});
    CHECK_FALSE(fast.should_wait());
    for (int i = 6; i <= 10; ++i) fast.push(Ack{at(i * 1ms), i});
    CHECK(fast.should_wait());
    CHECK_FALSE(slow.should_wait());
    CHECK(loop.target.taken == ids{-1, -2});
    CHECK(loop.metrics().released_early.value() == 2);
    loop.feeds.finish();
    CHECK(loop.target.taken.size() == 10);
}

TEST_CASE("thinning keeps the latest of each key and interval, and lets other types by") {
    host loop{{.capacity = 3}};
    loop.feeds.thin(10ms, field<&Ack::id>);
    auto feed = loop.feeds.add_source();
    feed.push(Ack{at(1ms), 1});
    feed.push(Ack{at(2ms), 2});
    feed.push(Order{at(3ms), 7});
    feed.push(Ack{at(4ms), 1});
    CHECK(loop.target.taken == ids{7});
    feed.push(Ack{at(10ms), 1});
    CHECK(loop.target.taken == ids{7, -1, -2});
    CHECK(loop.target.times.back() == at(10ms - 1ns));
    CHECK(loop.metrics().thinned.value() == 1);

    loop.wait(300ms);
    CHECK(loop.target.taken == ids{7, -1, -2, -1});
    for (const int key : {3, 4, 5, 6}) feed.push(Ack{at(301ms), key});
    CHECK(loop.target.taken.back() == -5);  // three keys are the bound
    loop.feeds.finish();
    CHECK(loop.target.taken.back() == -6);
    CHECK(loop.target.times.back() == at(301ms));
}

TEST_CASE("thinning passes on the latest event itself") {
    std::string notes;
    bare_target target{[&](const Order& order) { notes += order.note; }};
    feeds_type feeds{target};
    feeds.thin(10ms, field<&Ack::id>);
    feeds.thin(10ms, id, field<&Order::id>);
    auto feed = feeds.add_source();
    feed.push(Order{timestamp{-12ms}, 1, "a"});
    feed.push(Order{timestamp{-11ms}, 1, "b"});
    feed.push(Order{timestamp{-10ms}, 1, "c"});
    feed.push(Order{timestamp{-1ms}, 1, "d"});
    feeds.finish();
    CHECK(notes == "bd");
}

TEST_CASE("an error costs no other event") {
    host loop;
    auto a = loop.feeds.add_source();
    auto b = loop.feeds.add_source();
    loop.target.on_unacked = [&](int) { a.push(Ack{}); };
    a.push(Order{at(0ms), 1});
    for (const int each : {2, 3}) a.push(Ack{at(each * 100ms), each});

    SUBCASE("thrown") { CHECK_THROWS_WITH(b.advance_to(at(300ms)), doctest::Contains("push to the engine instead")); }
    SUBCASE("handled") {
        std::string heard;
        loop.feeds.on_error([&](const std::exception& problem) { heard = problem.what(); });
        b.advance_to(at(300ms));
        CHECK(heard.starts_with("rule \"unacked\""));
    }
    CHECK(loop.target.taken == ids{1, -2, -3});
    CHECK(loop.metrics().errors.value() == 1);
}

TEST_CASE("a journal that fails is reported once, and the engine carries on") {
    struct {
        void push(const std::variant<Order, Ack>&, timestamp = {}) { throw std::runtime_error{"disk full"}; }
        void advance_to(timestamp) {}
        void flush() {}
    } journal;
    host loop;
    loop.feeds.journal_to(journal);
    auto feed = loop.feeds.add_source();
    CHECK_THROWS_WITH(feed.push(Ack{at(1ms), 1}), "disk full");
    feed.push(Ack{at(2ms), 2});
    CHECK(loop.target.taken == ids{-1, -2});
}

TEST_CASE("bad settings are refused by name") {
    using doctest::Contains;
    CHECK_THROWS_WITH(host({.hold = -1ms}), Contains("hold is -1000000ns"));
    CHECK_THROWS_WITH(host({.capacity = 0}), Contains("capacity is 0"));
    host loop{{.hold = nanoseconds::max(), .max_leap = nanoseconds::max()}};
    auto a = loop.feeds.add_source({.name = "a"});
    CHECK_THROWS_WITH(static_cast<void>(loop.feeds.add_source({.name = "a"})), Contains("has this name"));
    CHECK_THROWS_WITH(static_cast<void>(loop.feeds.add_source({.copy_of = "b"})), Contains("no source \"b\""));
    CHECK_THROWS_WITH(loop.feeds.thin(0s, field<&Ack::id>), Contains("interval"));

    auto b = loop.feeds.add_source();
    a.push(Ack{at(24h), 1});
    loop.wait(1min);
    b.push(Ack{at(0h), 2});
    CHECK(loop.target.taken == ids{-2});
}
