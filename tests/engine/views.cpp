#include <vector>

#include "support.hpp"

using namespace support;

TEST_CASE("views of one type keep their own lengths and conditions") {
    journal log;
    const auto above = [](int floor) {
        return view(a.where([floor](const A& each) { return each.v > floor; })).last(9s);
    };
    const auto read = log.values(view(a).last(2s).sum(v), view(a).last(4s).sum(v));
    const auto small = above(0);
    const auto large = above(3);
    engine detector{
        rule("lengths", a.where(view(a).last(4s).sum(v) > view(a).last(2s).sum(v))).global().then(read),
        rule("floors", b.where(small.count() > large.count())).global().then(log.values(small.count(), large.count()))};
    detector.push(std::vector<A>{{at(0), 0, 1}, {at(1), 0, 2}, {at(2), 0, 4}, {at(4), 0, 8}});
    CHECK(log.take() == "6 7 8 14");
    detector.push(B{at(5)});
    CHECK(log.take() == "4 2");
}

TEST_CASE("a callback may read aggregates that the pattern does not") {
    journal log;
    constexpr auto recent = view(a, b).last(3s);
    constexpr auto three = view(any_of(a, b)).last(3);
    engine detector{rule("r", c.where(recent.count() >= 0))
                        .per(key)
                        .keep(three.count())
                        .then(log.values(recent.min(v), recent.mean(v), three.first(v), three.quantile(v, 0.5)))};
    detector.push(C{at(0)});
    CHECK(log.take() == "? ? ? ?");
    detector.push(std::vector<A>{{at(0), 0, 1}, {at(1), 0, 2}, {at(1), 1, 50}});
    detector.push(std::vector<B>{{at(2), 0, 9}, {at(2), 0, 4}});
    detector.push(C{at(3)});
    CHECK(log.take() == "2 5 2 4");
}

TEST_CASE("reading a view that differs from the kept one is an error") {
    engine detector{rule("r", a.where(view(a).last(1s).count() > 0)).global().then([](const auto& m) {
        return m[view(a).last(2s).count()];
    })};
    CHECK(mentions(error_from([&] { detector.push(A{at(0)}); }), "not one that the rule keeps"));
}

TEST_CASE("a table is loaded before the stream, and looked up by its own key") {
    struct Limit {
        int key;
        int most;
    };
    journal log;
    constexpr auto owner = field<&Limit::key, &A::key>;
    constexpr auto limits = view(event<Limit, "limit">).by(owner).latest();
    constexpr auto most = limits[field<&Limit::most>];
    engine detector{rule("over", a.where(a[v] > most)).global().then(log.values(a[v] - most)),
                    rule("stranger", sequence(a, b.where(!exists(limits)))).global().then(log.values(a[key]))};
    detector.load(std::vector<Limit>{{1, 10}, {2, 20}});
    CHECK(!detector.now());
    detector.push(std::vector<A>{{at(0), 1, 15}, {at(0), 2, 15}, {at(0), 3, 15}});
    detector.push(Limit{2, 14}, at(1));
    detector.push(A{at(1), 2, 15});
    detector.push(B{at(2)});
    CHECK(log.take() == "5 1 3");
}

TEST_CASE("earlier reads the view as it was before the event") {
    journal log;
    constexpr auto high = view(a).last(2).earlier().max(v);
    engine detector{rule("breakout", a.where(a[v] > high)).per(key).then(log.values(a[v], high))};
    detector.push(std::vector<A>{{at(0), 0, 5}, {at(1), 0, 1}, {at(2), 0, 4}, {at(3), 0, 6}});
    CHECK(log.take() == "6 4");
}

TEST_CASE("end_of reads the batch that closes") {
    journal log;
    constexpr auto batch = view(a).batch(10s);
    engine detector{
        rule("bar", end_of(batch)).per(key).then(log.matches()).then(log.values(batch.count(), batch.max(v)))};
    detector.push(std::vector<A>{{at(-1), 0, 9}, {at(0), 0, 1}, {at(9), 0, 3}, {at(10), 0, 2}});
    CHECK(detector.next_deadline() == at(20));
    detector.advance_to(at(99));
    CHECK(log.take() == "bar@0 1 9 bar@10 2 3 bar@20 1 2");
    CHECK(detector.live_keys() == 0);
}

TEST_CASE("holds opens once each time that its condition turns true") {
    journal log;
    constexpr auto recent = view(a).last(10s);
    engine detector{rule("busy", holds(recent.count() >= 2, 3s)).per(key).then(log.matches()),
                    rule("quiet", holds(recent.count() == 0)).per(key).then(log.matches())};
    detector.push(std::vector<A>{{at(0)}, {at(1)}, {at(2)}, {at(30)}, {at(38)}});
    detector.advance_to(at(99));
    CHECK(log.take() == "busy@4 quiet@12 quiet@48");
    CHECK(detector.live_keys() == 0);
}

TEST_CASE("emptying a row leaves its key alone") {
    std::vector<int> keys;
    engine detector{rule("pair", holds(view(a).last(2).sum(v) > 1)).per(key).end_on(b).then([&](const auto& m) {
        keys.push_back(m.key());
    })};
    detector.push(A{at(1), 7, 1});
    detector.push(B{at(2), 7, 0});
    detector.push(std::vector<A>{{at(3), 7, 1}, {at(4), 7, 1}});
    CHECK(keys == std::vector{7});
}

TEST_CASE("an index finds its keys through churn, bursts and codes that bunch, and takes back idle numbers") {
    struct cell {
        bool in_use = false;

        bool is_idle() const { return !in_use; }
    };
    constexpr std::uint64_t bunching_stride = 0xf1de83e19937733d;  // times the first multiplier, it is 1
    for (const std::uint64_t stride : {std::uint64_t{1}, std::uint64_t{1} << 40U, bunching_stride}) {
        detail::block_pool pool;
        detail::key_index<std::uint64_t> keys{pool};
        const detail::key_column<std::uint64_t, cell> cells{keys};
        std::uint64_t oldest = 0;
        std::uint64_t next = 0;
        std::uint32_t highest = 0;
        int wrong = 0;
        for (const std::uint64_t live : {25'000U, 10U, 3'000U}) {
            for (int i = 0; i < 30'000; ++i) {
                const std::uint32_t added = keys.find_or_add(next++ * stride);
                highest = std::max(highest, added);
                wrong += std::exchange(cells[added].in_use, true) ? 1 : 0;
                while (next - oldest > live)
                    wrong += std::exchange(cells[keys.find(oldest++ * stride)].in_use, false) ? 0 : 1;
                if (i % 5'000 == 0) keys.sweep();
            }
            for (std::uint64_t i = 0; i < next; ++i)
                wrong += cells[keys.find(i * stride)].in_use != (i >= oldest) ? 1 : 0;
        }
        CHECK(wrong == 0);
        CHECK(highest < 30'000);
    }
}

// Aggregates that only a callback reads enrol as the program starts, perhaps after this has run.
constexpr auto last_two = view(c.where(c[v] != 77)).last(2);
int sum_read_early = 0;
auto early_engine = [] {  // NOLINT(cert-err58-cpp, bugprone-throwing-static-initialization): that is the test
    engine detector{rule("early", b.where(last_two.count() > 0)).per(key).then([](const auto& m) {
        sum_read_early = static_cast<int>(m[last_two.sum(v)]);
    })};
    detector.push(std::vector<C>{{at(0), 0, 100}, {at(0), 0, 200}});
    return detector;
}();

TEST_CASE("a view that took events before main() keeps the aggregates of callbacks right") {
    early_engine.push(std::vector<C>{{at(1), 0, 1}, {at(1), 0, 2}, {at(1), 0, 4}});
    early_engine.push(B{at(2)});
    CHECK(sum_read_early == 6);
}
