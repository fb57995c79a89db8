// A sequencer in a snapshot, restored by another process at a later time.
#include "support.hpp"

using namespace live_support;

namespace {

constexpr auto order_note = field<&Order::note>;

void add_filters(feeds_type& feeds) {
    feeds.drop_duplicates(10, id);
    feeds.thin(1s, order_note);
}

// Order 1 waits in the thinning, orders 2 and 4 are held behind a gap and a slow source, and ack 9 is in doubt.
void fill(host& loop) {
    add_filters(loop.feeds);
    auto orders = loop.feeds.add_source({.name = "orders"});
    auto acks = loop.feeds.add_source({.name = "acks"});
    loop.wait(20ms);
    acks.push(Ack{at(1ms), 7});
    orders.push(Order{at(1ms), 1, "a"}, live::numbered{1});
    orders.push(Order{at(2ms), 2, "b"}, live::numbered{2});
    orders.push(Order{at(4ms), 4, "d"}, live::numbered{4});
    acks.push(Ack{at(48h), 9});
    loop.feeds.poll();
}

// On a machine that has been up for longer, an hour after the snapshot. The feed is sent again from its start.
void check_resuming_from(const durable::snapshot& taken, const std::vector<std::string>& parts) {
    host loop;
    loop.clock.advance(1h);
    add_filters(loop.feeds);
    CHECK(durable::restore(durable::together(loop.feeds, loop.target), taken).kept == parts);
    CHECK(loop.metrics().source("orders").received.value() == 3);
    loop.clock.advance(10s);
    loop.wait(100ms);
    CHECK(loop.target.taken.empty());

    auto orders = loop.feeds.add_source({.name = "orders"});
    auto acks = loop.feeds.add_source({.name = "acks"});
    for (int i = 1; i <= 4; ++i)
        orders.push(Order{at(i * 1ms), i, std::string(1, static_cast<char>('a' + i - 1))}, live::numbered{i});
    acks.push(Ack{at(1ms), 7});
    acks.push(Ack{at(1h), 8});
    loop.feeds.poll();
    CHECK(loop.metrics().in_doubt.value() == 1);
    loop.wait(7s);
    CHECK(loop.target.taken == ids{1, 2, 3, 4, -8});
    CHECK(loop.wild == ids{-9});
    CHECK(loop.late.empty());
    CHECK(loop.gaps.empty());
}

}  // namespace

TEST_CASE("a sequencer and its engine go on from a snapshot with nothing lost or doubled") {
    host loop;
    fill(loop);
    CHECK(loop.target.taken == ids{-7});
    check_resuming_from(durable::save(durable::together(loop.feeds, loop.target)),
                        {"(sequencer)", "(duplicates 1)", "(thinning 1)", "unacked"});
}

// It is of the sequencer alone, after fill().
TEST_CASE("a stored snapshot of a sequencer, in format 1, is still read") {
    check_resuming_from(durable::snapshot::read(VIGIL_STORED_SNAPSHOT),
                        {"(sequencer)", "(duplicates 1)", "(thinning 1)"});
}

TEST_CASE("what a sequencer cannot take from a snapshot is refused, and it stays as it was") {
    host saved;
    fill(saved);
    const durable::snapshot taken = durable::save(saved.feeds);

    host loop;
    std::string refused = "(sequencer)";
    auto own = loop.feeds.add_source({.name = "own"});
    SUBCASE("a source that has become a copy") {
        static_cast<void>(loop.feeds.add_source({.name = "acks", .copy_of = "own"}));
    }
    SUBCASE("ids from another field") {
        loop.feeds.drop_duplicates(10, order_note);
        refused = "(duplicates 1)";
    }
    own.push(Order{at(0s), 5}, live::numbered{3});
    const durable::snapshot before = durable::save(loop.feeds);
    CHECK_THROWS_WITH_AS(durable::restore(loop.feeds, taken), doctest::Contains(refused.c_str()),
                         durable::snapshot_error);
    CHECK(durable::save(loop.feeds).bytes() == before.bytes());
    loop.feeds.finish();
    CHECK(loop.target.taken == ids{5});
}

TEST_CASE("held events are matched by the name of their type") {
    host saved;
    auto both = saved.feeds.add_source({.disorder = 1s});
    both.push(Order{at(0ms), 1});
    both.push(Ack{at(1ms), 1});
    const durable::snapshot taken = durable::save(saved.feeds);

    watcher target;
    live::sequencer<Ack, Order> reordered{target};
    durable::restore(reordered, taken);
    reordered.finish();
    CHECK(target.taken == ids{1, -1});
}

TEST_CASE("a restored source that the host does not add again is waited for only at first") {
    host loop;
    static_cast<void>(loop.feeds.add_source({.name = "retired"}));
    const durable::snapshot taken = durable::save(loop.feeds);
    loop.renew({});
    durable::restore(loop.feeds, taken);

    auto orders = loop.feeds.add_source({.name = "orders"});
    orders.push(Order{at(0s), 1});
    CHECK(loop.target.taken.empty());
    loop.wait(6s);
    orders.push(Order{at(6s), 2});
    CHECK(loop.target.taken == ids{1, 2});
}

TEST_CASE("a sequencer keeps the time of an engine that was restored without it") {
    watcher saved;
    saved.push(Order{at(0s), 1});
    host loop;
    durable::restore(loop.target, durable::save(saved));
    loop.wait(1s);
    CHECK(loop.target.unacked == ids{1});
}

TEST_CASE("a runner saves between events, and a new one holds what was held until its sources are back") {
    host first;
    live::runner running{first.feeds};
    auto orders = running.add_source({.name = "orders"});
    const auto acks = running.add_source({.name = "acks"});
    orders.push(Order{at(2ms), 2});
    const auto taken = running.call([&] { return durable::save(durable::together(first.feeds, first.target)); });

    host second;
    durable::restore(durable::together(second.feeds, second.target), taken);
    live::runner resumed{second.feeds};
    CHECK(resumed.call([&] { return second.target.taken.size(); }) == 0);
    resumed.add_source({.name = "acks"}).push(Ack{at(1ms), 1});
    resumed.stop();
    CHECK(second.target.taken == ids{-1, 2});
}
