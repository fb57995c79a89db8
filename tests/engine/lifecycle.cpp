// Instances, reports, warnings and levels. The reference interpreter checks how they combine with patterns.
#include <vigil/levels.hpp>
#include "support.hpp"

using namespace support;

namespace {

auto failures(journal& log) {
    return [&log](const auto& m, cause why) { log.note(fmt::format("{}:{}@{}", why, m.key(), seconds_of(m.time()))); };
}

auto endings(journal& log) {
    return [&log](const auto& end) {
        log.note(fmt::format("{}:{}@{}-{}x{}", end.cause(), end.key(), seconds_of(end.started()),
                             seconds_of(end.time()), end.matches()));
    };
}

auto reports(journal& log) {
    return [&log](const auto& r) {
        log.note(fmt::format("{}x{}..{}@{}{}", r.count(), r.first()[a].v, r.last()[a].v, seconds_of(r.time()),
                             r.is_final() ? "!" : ""));
    };
}

}  // namespace

TEST_CASE("an instance starts at its event, and the first of its ends ends it") {
    journal log;
    const auto recent = view(a).last(20s);
    engine detector{rule("r", sequence(a, b))
                        .per(key)
                        .broadcast<Halt>()
                        .start_on(c.where(c[v] == 1))
                        .end_on(c.where(c[v] == 2))
                        .end_on(halt)
                        .end_after(2)
                        .end_after(30s)
                        .end_when_empty(recent)
                        .end_at(at(100))
                        .max_instances(2)
                        .then(log.matches())
                        .otherwise(failures(log))
                        .on_end(endings(log))};

    detector.push(A{at(0), 1});
    CHECK(detector.live_keys() == 0);
    detector.push(C{at(1), 1, 1});
    detector.push(B{at(1), 1});
    detector.push(A{at(2), 1});
    CHECK(log.take().empty());

    SUBCASE("its nth match, which leaves the attempts that would have completed with it pending") {
        detector.push(std::array{A{at(3), 1}, A{at(3), 1}});
        detector.push(B{at(4), 1});
        CHECK(log.take() == "r@4 r@4 ended:1@4 enough matches:1@1-4x2");
    }
    SUBCASE("an event") {
        detector.push(C{at(5), 1, 2});
        CHECK(log.take() == "ended:1@5 end event:1@1-5x0");
    }
    SUBCASE("a view that empties") {
        CHECK(detector.next_deadline() == at(22));
        detector.advance_to(at(50));
        CHECK(log.take() == "ended:1@22 view emptied:1@1-22x0");
    }
    SUBCASE("its age") {
        detector.push(A{at(20), 1});
        detector.advance_to(at(50));
        CHECK(log.take() == "ended:1@31 ended:1@31 time up:1@1-31x0");
    }
    SUBCASE("a broadcast, for all keys, of which only so many have an instance") {
        detector.push(std::array{C{at(3), 2, 1}, C{at(3), 3, 1}});
        CHECK(detector.statistics()[0].refused_starts == 1);
        detector.push(Halt{at(6)});
        CHECK(log.take() == "ended:1@6 end event:1@1-6x0 end event:2@3-6x0");
    }
    SUBCASE("a set time, after which none starts") {
        detector.push(C{at(90), 1, 1});
        log.take();
        detector.push(C{at(100), 2, 1});
        CHECK(log.take() == "time up:1@90-100x0");
    }
    SUBCASE("the host") {
        detector.end_instances();
        CHECK(log.take() == "ended:1@2 host:1@1-2x0");
    }
    CHECK(detector.live_keys() == 0);
    CHECK(detector.pending_attempts() == 0);
}

TEST_CASE("an ending frees the key's views but not a table, and a period switches the rule off") {
    journal log;
    const auto total = view(a).last(100s).sum(v);
    const auto limit = view(halt).by().latest()[v];
    engine detector{rule("r", a.where(total < limit))
                        .per(key)
                        .during(odd_tens{})
                        .then(log.values(total, view(a).last(100s).max(v)))};

    detector.push(Halt{at(0), 50});
    detector.push(A{at(9), 1, 9});
    CHECK(!detector.next_deadline());
    detector.push(std::array{A{at(10), 1, 8}, A{at(19), 1, 2}, A{at(20), 1, 4}, A{at(30), 1, 1}, A{at(31), 1, 2}});
    CHECK(log.take() == "8 8 10 8 1 1 3 2");

    // The first instance's events would leave the window only now.
    detector.push(std::array{A{at(110), 1, 5}, A{at(119), 1, 1}});
    CHECK(log.take() == "5 5 6 5");
}

TEST_CASE("a table takes events outside any instance and lets them go on time, even if it has the rule's key") {
    journal log;
    const auto limit = view(b).by(key).latest()[v];
    const auto orders = view(a2).by().last(5s).count();
    engine detector{rule("r", a.where(a[v] > limit && orders > 0))
                        .per(key)
                        .start_on(a.where(a[v] == 9))
                        .end_when_empty(view(a).last(100s))
                        .then(log.values(limit, orders))};

    detector.load(B{at(0), 1, 3});
    detector.push(B{at(0), 2, 4});
    detector.push(std::array{A{at(2), 1, 9}, A{at(2), 2, 9}});
    CHECK(log.take() == "3 1 4 2");

    detector.push(A{at(150), 1, 8});
    detector.push(A{at(200), 1, 9});
    CHECK(log.take() == "3 1");
}

TEST_CASE("an instance that ends as its batch closes can read that batch, and no earlier one") {
    journal log;
    const auto total = view(a).batch(5s).sum(v);
    engine detector{rule("r", b).per(key).keep(total).end_at(tens{}).on_end(log.values(total))};
    detector.push(std::array{A{at(1), 1, 100}, A{at(6), 1, 3}, A{at(9), 1, 4}, A{at(11), 1, 100}});
    detector.advance_to(at(30));
    CHECK(log.take() == "7 0");
}

TEST_CASE("a calendar that cannot answer is an error, and leaves the engine whole") {
    journal log;
    engine detector{rule("r", sequence(a.where(odd_tens{}), after(tens{}))).per(key).then(log.matches()),
                    rule("batch", end_of(view(b).batch(tens{}))).per(key).then(log.matches())};
    detector.push(std::array{A{at(5)}, A{at(12)}});
    detector.push(B{at(20)});
    CHECK(log.take() == "r@20");
    CHECK(mentions(error_from([&] { detector.push(B{at(1000)}); }), "past the calendar"));
    CHECK(mentions(error_from([&] { detector.push(A{at(1010)}); }), "past the calendar"));
    CHECK(log.take() == "batch@30");
    CHECK(detector.live_keys() == 0);
}

TEST_CASE("a report stands for the matches since the last, at a count or a delay, whichever comes first") {
    journal log;
    engine detector{rule("r", a).per(key).report_every(3, 10s).report_at_most(2).report_at_end().report(reports(log))};
    for (int i = 1; i <= 4; ++i) detector.push(A{at(i), 1, i});
    CHECK(log.take() == "3x1..3@3");
    CHECK(detector.next_deadline() == at(14));
    for (int i = 20; i <= 24; ++i) detector.push(A{at(i), 1, i});
    detector.advance_to(at(100));
    CHECK(log.take() == "1x4..4@14");
    CHECK(detector.statistics()[0].unreported == 5);

    detector.end_instances();
    CHECK(log.take() == "5x20..24@100!");
    CHECK(detector.statistics()[0].unreported == 0);
    CHECK(detector.live_keys() == 0);
}

TEST_CASE("the matches of a cooldown are reported as it ends, or as the host empties or removes the rule") {
    journal log;
    const auto calm = rule("r", a).per(key).cooldown(5s).then(log.matches()).report(reports(log));
    any_engine<A> detector{calm};
    for (const int i : {0, 1, 4, 6}) detector.push(A{at(i), 1, i});
    CHECK(log.take() == "r@0 1x0..0@0 2x1..4@5 r@6 1x6..6@6");

    detector.push(A{at(7), 1, 7});
    detector.start_empty(calm);
    CHECK(log.take() == "1x7..7@7!");
    detector.push(std::array{A{at(8), 1, 8}, A{at(9), 1, 9}});
    CHECK(detector.remove("r"));
    CHECK(log.take() == "r@8 1x8..8@8 1x9..9@9!");
}

TEST_CASE("levels see only what the level below emits, and outcomes and warnings can be emitted") {
    journal log;
    const auto to_c = [](int value) {
        return emitting([value](const auto& m) { return C{m.time(), m.key(), value}; });
    };
    const auto notes_c = [&](const char* name) {
        return rule(name, c).per(key).then(
            [&log](const auto& m) { log.note(fmt::format("{}={}", m.rule_name(), m[c].v)); });
    };
    const auto pair = rule("pair", sequence(a, a2, b).within(5s)).per(key).one_at_a_time();
    engine detector{stack("s",
                          level(pair.warn_at(b, to_c(1)).then(to_c(2)).otherwise(to_c(3)), notes_c("bottom"),
                                rule("loud", b).per(key).then(to_c(4)).exposed()),
                          level(notes_c("middle").emit([](const auto& m) { return Halt{m.time(), m[c].v}; }))),
                    notes_c("outside"), rule("top", halt).global().then(log.values(halt[v]))};

    detector.push(std::array{A{at(0)}, A{at(1)}, A{at(2)}});
    CHECK(log.take() == "middle=1 1");
    detector.push(B{at(3)});
    CHECK(log.take() == "middle=2 middle=4 outside=4 2 4");
    detector.push(A{at(4)});
    detector.push(C{at(20), 0, 9});
    CHECK(log.take() == "middle=3 3 bottom=9 outside=9");
}

TEST_CASE("settings that cannot be right are refused as the rule is built") {
    const auto base = rule("r", a).per(key);
    CHECK(mentions(error_from([&] { return base.end_after(0); }), "end_after needs a positive count"));
    CHECK(mentions(error_from([&] { return base.end_after(0s); }), "end_after needs a positive duration"));
    CHECK(mentions(error_from([&] { return base.max_instances(-1); }), "max_instances needs a positive count"));
    CHECK(mentions(error_from([&] { return base.report_every(2, -1s); }), "report_every needs a positive duration"));
}
