// Stamps that run ahead of the feed: wild ones, and real leaps.
#include "support.hpp"

using namespace live_support;

TEST_CASE("one wild stamp makes nothing late, among busy sources or sparse ones, first or later") {
    for (const nanoseconds lag : {0h, 1000h}) {
        for (const nanoseconds interval : {10ms, 30'000ms}) {
            for (const nanoseconds error : {2s, 3600s, 400 * 86'400s}) {
                for (const int when : {0, 3}) {
                    CAPTURE(fmt::format("{} {} {} {}", lag, interval, error, when));
                    host loop;
                    auto good = loop.feeds.add_source();
                    auto bad = loop.feeds.add_source();
                    for (int i = 0; i < 8; ++i) {
                        const timestamp now = at(loop.elapsed() - lag);
                        if (i == when) bad.push(Ack{now + error, 99});
                        good.push(Order{now, i});
                        loop.wait(interval / 1000);
                        good.push(Ack{now + interval / 1000, i});
                        loop.wait_until((i + 1) * interval);
                    }
                    loop.wait(6s);
                    CHECK(loop.late.empty());
                    CHECK(loop.target.unacked.empty());
                    CHECK(loop.wild == (error > 5s ? ids{-99} : ids{}));
                    CHECK(loop.target.taken.size() + loop.wild.size() == 17);
                }
            }
        }
    }
}

TEST_CASE("a source whose clock stays wrong is refused, even if the others are idle, until it recovers") {
    host loop{{.capacity = 20}};
    auto good = loop.feeds.add_source();
    auto bad = loop.feeds.add_source();
    good.push(Ack{at(0s), 1});
    for (int i = 0; i < 200; ++i) {
        bad.push(Order{at(1h + loop.elapsed()), i});
        loop.wait(100ms);
    }
    CHECK(loop.wild.size() == 200);
    good.push(Ack{at(loop.elapsed()), 2});
    bad.push(Ack{at(loop.elapsed()), 3});
    CHECK(loop.target.taken == ids{-1, -2, -3});
}

TEST_CASE("a lone source is not thrown by its own wild stamp, sent twice") {
    host loop;
    auto feed = loop.feeds.add_source();
    feed.push(Order{at(0ms), 1});
    feed.push(Ack{at(1h), 9});
    feed.push(Ack{at(1h), 9});
    feed.push(Ack{timestamp::max(), 8});
    feed.push(Ack{at(1ms), 1});
    loop.feeds.finish();
    CHECK(loop.target.taken == ids{1, -1});
    CHECK(loop.wild == ids{-8, -9, -9});
    CHECK(loop.target.unacked.empty());
}

TEST_CASE("the good copy of an event is taken when the other has a wild stamp") {
    host loop;
    auto a = loop.feeds.add_source({.name = "A"});
    auto b = loop.feeds.add_source({.copy_of = "A"});
    for (int i = 1; i <= 4; ++i) a.push(Ack{at(i * 1ms + (i > 1 ? 1h : 0h)), i}, live::numbered{i});
    for (int i = 1; i <= 4; ++i) b.push(Ack{at(i * 1ms), i}, live::numbered{i});
    CHECK(loop.target.taken == ids{-1, -2, -3, -4});
    CHECK(loop.target.now() == at(4ms));
}

TEST_CASE("a leap is followed when the sources agree") {
    host loop;
    auto a = loop.feeds.add_source();
    auto b = loop.feeds.add_source();
    a.push(Ack{at(-9h), 1});
    b.push(Ack{at(-9h), 2});
    a.push(Ack{at(-8h), 3});
    a.push(Ack{at(-8h + 2ms), 5});
    loop.wait(1s);
    CHECK(loop.target.taken == ids{-1, -2});

    SUBCASE("by leaping too") {
        b.push(Ack{at(-8h + 1ms), 4});
        CHECK(loop.target.taken == ids{-1, -2, -3, -4});
    }
    SUBCASE("by staying silent") {
        loop.wait(4250ms);
        CHECK(loop.target.taken == ids{-1, -2, -3, -5});
    }
    CHECK(loop.wild.empty());
}

TEST_CASE("a recording that is pushed at full speed loses nothing") {
    for (const int per_stamp : {1, 50}) {
        host loop{{.capacity = 16}};
        auto feed = loop.feeds.add_source();
        for (int i = 0; i < 300; ++i) feed.push(Order{timestamp{i / per_stamp * 24h}, i});
        CHECK(loop.target.taken.size() >= 299);
        loop.feeds.finish();
        CHECK(loop.target.taken.size() == 300);
        CHECK(std::ranges::is_sorted(loop.target.taken));
    }
}
