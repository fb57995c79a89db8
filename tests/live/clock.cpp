// How time is derived: silence, lag, bursts, pauses, backlogs and steps of the system clock.
#include "support.hpp"

using namespace live_support;

TEST_CASE("a silent feed fires an absence one grace after its deadline, however far it lags") {
    for (const nanoseconds lag : {0min, 15min, 100'000min}) {
        host loop;
        auto feed = loop.feeds.add_source();
        feed.push(Order{at(-lag), 1});
        loop.wait(patience + 250ms - 1ns);
        CHECK(loop.target.unacked.empty());
        loop.wait(1ns);
        CHECK(loop.target.unacked_times == std::vector{at(patience - lag)});

        // With no deadline left, time stays where it is, so nothing becomes late.
        loop.wait(1min);
        feed.push(Ack{at(patience - lag), 2});
        CHECK(loop.late.empty());
        CHECK(loop.polls < 300);
    }
}

TEST_CASE("a heartbeat fires an absence without the grace") {
    host loop;
    auto feed = loop.feeds.add_source();
    feed.push(Order{at(0ms), 1});
    feed.advance_to(at(1h));
    loop.feeds.poll();
    CHECK(loop.target.unacked == ids{1});
}

TEST_CASE("a feed that falls ever further behind raises nothing") {
    host loop;
    auto feed = loop.feeds.add_source();
    for (int i = 0; i < 100; ++i) {
        feed.push(Order{at(i * 20ms), i});
        loop.wait(200ms);
        feed.push(Ack{at(i * 20ms + 10ms), i});
        loop.wait(200ms);
    }
    CHECK(loop.target.unacked.empty());
    CHECK(loop.late.empty());
}

TEST_CASE("the grace stretches to a feed that comes in batches, and shrinks again") {
    host loop;
    auto feed = loop.feeds.add_source();
    feed.push(Ack{at(0s), 0});
    for (int second = 1; second <= 10; ++second) {
        loop.wait_until(second * 1s);
        feed.push(Ack{at(second * 1s - 990ms), second - 1});
        feed.push(Order{at(second * 1s), second});
    }
    CHECK(loop.target.unacked.empty());
    CHECK(loop.late.empty());
    for (int second = 11; second <= 200; ++second) {
        feed.push(Ack{at(loop.elapsed()), 10});
        loop.wait_until(second * 1s);
    }
    CHECK(loop.metrics().grace.value() == 250ms);
}

TEST_CASE("a pause of the process is not silence") {
    host loop;
    auto orders = loop.feeds.add_source();
    auto acks = loop.feeds.add_source();
    orders.push(Order{at(0ms), 1});
    loop.wait(5ms);
    loop.clock.advance(1min);
    loop.wait(200ms);
    CHECK(loop.metrics().pauses.value() == 1);

    SUBCASE("what piled up is read, one source much more slowly than the other") {
        for (int i = 2; i <= 60; ++i) orders.push(Order{at((i - 1) * 1s), i});
        for (int i = 1; i <= 60; ++i) {
            acks.push(Ack{at((i - 1) * 1s + 10ms), i});
            loop.wait(100ms);
        }
        loop.wait(1s);
        CHECK(loop.target.taken.size() == 120);
        CHECK(loop.target.unacked.empty());
    }
    SUBCASE("the feed really was silent") {
        CHECK(loop.target.unacked.empty());
        loop.wait(50ms);
        CHECK(loop.target.unacked == ids{1});
    }
}

TEST_CASE("a host that is always late still gets its absences") {
    host loop;
    loop.feeds.add_source().push(Order{at(0ms), 1});
    for (int second = 0; second < 5; ++second) {
        loop.feeds.poll();
        loop.clock.advance(1s);
    }
    CHECK(loop.target.unacked == ids{1});
}

TEST_CASE("time does not run ahead of a source's backlog") {
    host loop;
    auto orders = loop.feeds.add_source();
    auto acks = loop.feeds.add_source();
    orders.push(Order{at(0ms), 1});
    orders.push(Ack{at(200ms), 0});
    for (int turn = 0; turn < 100; ++turn) {
        acks.has_backlog();
        loop.feeds.poll();
        loop.clock.advance(2ms);
        loop.clock.advance(turn % 2 * 20ms);
    }
    acks.push(Ack{at(10ms), 1});
    loop.wait(1s);
    CHECK(loop.target.taken == ids{1, -1, 0});
    CHECK(loop.target.unacked.empty());
}

TEST_CASE("a step of the system clock changes nothing, whether or not the stamps come from that clock") {
    for (const nanoseconds step : {-3'600'000ms, -130ms, 130ms, 3'600'000ms}) {
        for (const bool stamped_here : {false, true}) {
            CAPTURE(step.count());
            CAPTURE(stamped_here);
            host loop;
            auto orders = loop.feeds.add_source();
            auto acks = loop.feeds.add_source();
            const auto stamp = [&] { return stamped_here ? loop.clock.system() : at(loop.elapsed()); };
            for (int i = 0; i < 100; ++i) {
                const Order order{stamp(), i};
                if (i == 20) loop.clock.step(step);  // with this order on its way
                orders.push(order);
                loop.wait(5ms);
                if (i == 70) loop.clock.step(step);
                if (i != 90) acks.push(Ack{stamp(), i});
                loop.wait(15ms);
            }
            loop.wait(1s);
            CHECK(loop.target.taken.size() == 199);
            CHECK(loop.target.unacked_times == std::vector{at(90 * 20ms + patience)});
            CHECK(loop.metrics().clock_steps.value() == 2);
        }
    }
}

TEST_CASE("the clock can start without an event") {
    host loop{{.start = at(-1h)}};
    loop.feeds.poll();
    CHECK(loop.target.now() == at(-1h));
    loop.feeds.inject(Order{{}, 1});
    loop.wait(patience + 250ms);
    CHECK(loop.target.unacked_times == std::vector{at(patience - 1h)});
}

TEST_CASE("an injected event takes the feed's time, and waits for the feed to have one") {
    host loop;
    auto feed = loop.feeds.add_source();
    loop.feeds.inject(Ack{{}, 1});
    feed.push(Ack{at(-1h), 2});
    loop.wait(10s);
    loop.feeds.inject(Ack{{}, 3});
    CHECK(loop.target.taken == ids{-1, -2, -3});
    CHECK(loop.target.times == std::vector{at(-1h), at(-1h), at(-1h + 10s - 250ms)});
}
