#include <boost/describe/class.hpp>
#include <engine/support.hpp>
#include <random>
#include <vector>
#include <vigil/inspect.hpp>

using namespace support;

namespace quotes {

struct Tick {
    timestamp time;
    int key;
    double price;
};
BOOST_DESCRIBE_STRUCT(Tick, (), (price))

}  // namespace quotes

namespace {

using quotes::Tick;

// Times shrink to their seconds, which is all that these streams use.
std::string brief(std::string text) {
    for (std::size_t start = 0; (start = text.find("1970-01-01T00:00:")) != std::string::npos;) {
        text.replace(start, 30, text.substr(start + 17, 2));
    }
    return text;
}

}  // namespace

TEST_CASE("why_not tells each attempt's story, with the nearest misses first") {
    constexpr auto base = event<Tick, "base">;
    constexpr auto jump = event<Tick, "jump">;
    constexpr auto price = field<&Tick::price>;
    inspect::trace run;
    engine detector{inspect::traced(rule("jump", sequence(base.where(base[price] == 100),
                                                          jump.where(1.05 * base[price] <= jump[price]).unless(halt))
                                                     .within(9s))
                                        .per(field<&Tick::key>)
                                        .broadcast<Halt>(),
                                    run)};
    detector.push(std::vector<Tick>{
        {at(0), 1, 100}, {at(1), 1, 90}, {at(2), 1, 104.9}, {at(3), 1, 101.125}, {at(4), 1, 80}, {at(5), 2, 100}});
    detector.push(Halt{at(10)});

    CHECK(brief(inspect::why_not(run, "jump", "1")) ==
          "rule \"jump\" for 1: sequence(base.where(base[price] == 100), jump.where(1.05 * base[price] <= "
          "jump[price]).unless(halt)).within(9s)\n"
          "5 events seen, 1 attempt opened\n"
          "attempt for 1 opened at 00\n"
          "  base = {price=100} at 00\n"
          "  near miss for jump at 02: jump[price] = 104.90, needed >= 105.00\n"
          "  near miss for jump at 03: jump[price] = 101.125, needed >= 105.00\n"
          "  near miss for jump at 01: jump[price] = 90.00, needed >= 105.00\n"
          "  timed out at 09, waiting for jump\n"
          "events that opened nothing\n"
          "  near miss for base at 03: base[price] = 101.125, needed == 100\n"
          "  near miss for base at 02: base[price] = 104.90, needed == 100\n"
          "  near miss for base at 01: base[price] = 90.00, needed == 100\n");
    CHECK(brief(inspect::why_not(run, "jump", "2"))
              .ends_with("  forbidden by support::Halt{...} at 10, waiting for jump\n"));
    CHECK(inspect::why_not(run, "jmup") == "no traced rule is named \"jmup\"\n");
}

TEST_CASE("a run that breaks says where") {
    inspect::trace run;
    engine detector{inspect::traced(
        rule("r", consecutive(a, repeat(a2.where(a2[v] < previous[v] || a2[v] == 9)).times(3))).global(), run)};
    detector.push(std::vector<A>{{at(0), 0, 5}, {at(1), 0, 4}, {at(2), 0, 6}});
    const std::string story = brief(inspect::explain(run.rules[0], run.rules[0].attempts[0]));
    CHECK(story.find("near miss for a2 at 02: a2[v] = 6, needed < 4; or a2[v] = 6, needed == 9\n  broken off by") !=
          std::string::npos);
    CHECK(run.rules[0].attempts[0].bound.size() == 2);
    CHECK(run.rules[0].attempts[2].end == inspect::ending::pending);
}

TEST_CASE("events of one instant are told apart") {
    constexpr auto price = field<&Tick::price>;
    constexpr auto low = event<Tick, "low">;
    constexpr auto high = event<Tick, "high">;
    constexpr auto other = event<Tick, "other">;
    inspect::trace run;
    const auto rise = sequence(low.where(low[price] == 1), high.where(high[price] == 3));
    engine detector{inspect::traced(rule("r", any_of(rise, repeat(other).times(9))).global(), run)};
    detector.push(std::vector<Tick>{{at(0), 0, 1}, {at(0), 0, 2}, {at(0), 0, 3}});
    CHECK(brief(inspect::explain(run.rules[0], run.rules[0].attempts[0]))
              .starts_with("attempt opened at 00\n  low = {price=1} at 00\n  high = {price=3} at 00\n"));
}

TEST_CASE("every time prints in full") {
    CHECK(detail::iso_time(timestamp::min()) == "1677-09-21T00:12:43.145224192Z");
    CHECK(detail::iso_time(timestamp{-1ns}) == "1969-12-31T23:59:59.999999999Z");
    CHECK(detail::iso_time(timestamp{951'782'400s + 20ns}) == "2000-02-29T00:00:00.000000020Z");
    CHECK(detail::iso_time(timestamp::max()) == "2262-04-11T23:47:16.854775807Z");
}

TEST_CASE("observing a rule changes no match, and the trace and the counters agree with the callbacks") {
    const auto compare = [](const auto& plain) {
        CAPTURE(plain.name);
        journal unobserved;
        journal observed;
        std::vector<std::size_t> sizes;
        inspect::trace run;
        inspect::counters totals;
        const auto note_size = [&](const auto& m) {
            m.for_each_step(
                [&, &size = sizes.emplace_back()](auto, const auto& events, bool) { size += events.size(); });
        };
        engine detector{inspect::counted(plain.then(unobserved.matches()), totals),
                        inspect::traced(plain.then(observed.matches()).then(note_size), run)};
        std::mt19937 random{3};
        for (int i = 0; i < 400; ++i) {
            const int owner = static_cast<int>(random() % 2);
            const int value = static_cast<int>(random() % 4);
            random() % 3 != 0 ? detector.push(A{at(i / 2), owner, value}) : detector.push(B{at(i / 2), owner, value});
        }
        CHECK(unobserved.take() == observed.take());

        std::vector<std::size_t> told;
        std::uint64_t timed_out = 0;
        for (const inspect::attempt_story& attempt : run.rules[0].attempts) {
            if (attempt.end == inspect::ending::matched) told.push_back(attempt.bound.size());
            timed_out += attempt.end == inspect::ending::timed_out ? 1 : 0;
        }
        std::ranges::sort(sizes);
        std::ranges::sort(told);
        CHECK(told.size() > 5);
        CHECK(told == sizes);
        CHECK(totals.matches == told.size());
        CHECK(totals.timed_out == timed_out);
        CHECK(totals.attempts == run.rules[0].attempts.size());
        CHECK(totals.events == run.rules[0].events.size());
    };
    compare(rule("count", count_in_window(3, 3s, a)).per(key));
    compare(rule("rounds",
                 sequence(a, every(sequence(b, a2.where(a2[v] > b[v]))), repeat(event<B, "b2">).times(2)).within(9s))
                .per(key));
}

TEST_CASE("progress and statistics need no trace") {
    any_engine<A, B, C> detector{rule("steps", sequence(a, b, c.within(5s))).per(key),
                                 rule("count", count_in_window(3, 9s, a)).per(key),
                                 rule("run", consecutive(a, b, c)).global()};
    detector.push(A{at(0), 7});
    detector.push(A{at(1), 7});
    detector.push(B{at(2), 7});
    detector.push(A{at(3), 8});

    journal log;
    for (const pending_attempt& each : detector.progress()) {
        log.note(fmt::format("{}/{}:{}:{}of{}@{}", each.rule, each.key, each.waiting_for, each.done, each.needed,
                             each.deadline ? seconds_of(*each.deadline) : -1));
    }
    CHECK(log.take() ==
          "steps/7:c:2of3@7 steps/7:c:2of3@7 steps/8:b:1of3@-1 count/7:a:2of3@9 count/7:a:1of3@10 count/8:a:1of3@12 "
          "run/:b:1of3@-1");

    const rule_statistics before = detector.statistics()[0];
    CHECK(before.pending_attempts == 3);
    CHECK(before.live_keys == 2);
    for (int owner = 0; owner < 1000; ++owner) detector.push(A{at(3), owner});
    CHECK(detector.statistics()[0].bytes > before.bytes + 1000 * sizeof(A));
}
