// Sequence numbers, gaps and ids.
#include "support.hpp"

using namespace live_support;

namespace {

struct twin_lines : host {
    feeds_type::source a = feeds.add_source({.name = "A"});
    feeds_type::source b = feeds.add_source({.name = "B", .copy_of = "A"});

    // Each is stamped with its number, in microseconds from `start`.
    static void send(feeds_type::source& line, const ids& numbers, nanoseconds start = {}) {
        for (const int number : numbers) line.push(Order{at(start + number * 1us), number}, live::numbered{number});
    }
};

}  // namespace

TEST_CASE("the first copy leaves at once, and the other line fills a gap") {
    twin_lines pair;
    pair.send(pair.a, {1, 2, 4, 5});
    CHECK(pair.target.taken == ids{1, 2});
    pair.send(pair.b, {1, 2, 3, 4, 6});
    CHECK(pair.target.taken == ids{1, 2, 3, 4, 5, 6});
    pair.wait(1s);
    CHECK(pair.gaps.empty());
    CHECK(pair.metrics().source("B").duplicates.value() == 3);
}

TEST_CASE("numbers order the events of one stamp") {
    twin_lines pair;
    for (const int number : {2, 1, 5, 4, 3}) pair.a.push(Order{at(1ms), number}, live::numbered{number});
    CHECK(pair.target.taken == ids{1, 2, 3, 4, 5});
}

TEST_CASE("a gap is reported after the hold, and what fills it then is late, not a copy") {
    twin_lines pair;
    pair.send(pair.a, {1, 7, 4});
    pair.wait(249ms);
    CHECK(pair.gaps.empty());
    pair.wait(1ms);
    CHECK(pair.gaps == std::vector<std::string>{"A 2-3", "A 5-6"});
    CHECK(pair.target.taken == ids{1, 4, 7});
    pair.send(pair.b, {5, 5, 8, 10});
    CHECK(pair.late == ids{5});
    pair.feeds.finish();
    CHECK(pair.gaps.back() == "A 9-9");
    CHECK(pair.metrics().source("A").missing.value() == 5);
}

TEST_CASE("joining a stream part way is no gap") {
    twin_lines pair;
    pair.send(pair.a, {501, 502});
    pair.send(pair.b, {500, 501});
    pair.wait(1s);
    CHECK(pair.target.taken == ids{500, 501, 502});
    CHECK(pair.gaps.empty());
}

TEST_CASE("a new session may number from the start, while the other line still sends the old one") {
    twin_lines pair;
    pair.send(pair.a, {1, 2, 3, 4, 5});
    pair.send(pair.a, {1, 2}, 1ms);
    pair.send(pair.b, {1, 2, 3, 4, 5});
    pair.send(pair.b, {1, 2, 3}, 1ms);
    pair.wait(1s);
    CHECK(pair.target.taken == ids{1, 2, 3, 4, 5, 1, 2, 3});
    CHECK(pair.gaps.empty());
    CHECK(pair.late.empty());
}

TEST_CASE("a corrupt number loses no event, and gaps are found again after it") {
    twin_lines pair;
    pair.send(pair.a, {1, 2});
    pair.a.push(Order{at(3us), 3}, live::numbered{std::uint64_t{1} << 60U});
    pair.send(pair.a, {4});
    pair.wait(1s);
    pair.send(pair.a, {5, 5, 7}, 1s);
    pair.wait(1s);
    CHECK(pair.target.taken == ids{1, 2, 3, 4, 5, 7});
    CHECK(pair.gaps.back() == "A 6-6");
}

TEST_CASE("only so many gaps are awaited") {
    twin_lines pair;
    for (int number = 1; number < 10'000; number += 2) pair.a.push(Ack{at(1ms), 0}, live::numbered{number});
    CHECK(pair.gaps.size() == 4999 - 4096);
    CHECK(pair.gaps.front() == "A 2-2");
}

TEST_CASE("ids are remembered for each type, up to the bound") {
    host loop;
    loop.feeds.drop_duplicates(3, id);
    auto a = loop.feeds.add_source();
    auto b = loop.feeds.add_source({.name = "b"});
    for (auto* line : {&a, &b}) {
        line->push(Order{at(1ms), 1});
        line->push(Ack{at(2ms), 1});
    }
    CHECK(loop.target.taken == ids{1, -1});
    CHECK(loop.metrics().source("b").duplicates.value() == 2);

    for (const int each : {2, 3, 1, 3}) a.push(Order{at(3ms), each});
    loop.feeds.finish();
    CHECK(loop.target.taken == ids{1, -1, 2, 3, 1});
    CHECK(loop.late.empty());
}
