#include <stdexcept>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

auto pairs(journal& log) { return rule("pair", sequence(a, b).within(10s)).per(key).then(log.matches()); }

}  // namespace

TEST_CASE("errors that were raised together and are held again come as one flat list") {
    const auto raised = [](const std::string& rule, int count) {
        detail::fault_log faults;
        for (int i = 0; i < count; ++i) faults.add(error_kind::callback_threw, rule, std::to_string(i));
        return error_from([&] { faults.raise_any(); });
    };
    detail::fault_log outer;
    outer.add(raised("r", 2));
    outer.add(raised("s", 150));
    const error all = error_from([&] { outer.raise_any(); });
    CHECK(std::string{all.what()} == "rule \"r\": 0 (and 151 more)");
    CHECK(all.rule() == "r");
    REQUIRE(all.others().size() == 99);
    CHECK(std::string{all.others()[0].what()} == "rule \"r\": 1");
    CHECK(std::string{all.others()[1].what()} == "rule \"s\": 0");
    CHECK(all.others()[1].others().empty());
}

TEST_CASE("times that cannot be right") {
    journal log;
    engine detector{pairs(log)};
    detector.push(A{at(5)});

    SUBCASE("a late event is an error and changes nothing") {
        const error problem = error_from([&] { detector.push(B{at(4)}); });
        CHECK(problem.kind() == error_kind::late_event);
        CHECK(
            mentions(problem, "stamped 1970-01-01T00:00:04.000000000Z, and the engine's time is 1970-01-01T00:00:05"));
        CHECK(detector.late_events() == 1);
        CHECK(detector.pending_attempts() == 1);
        detector.push(B{at(5)});
        CHECK(log.take() == "pair@5");
    }
    SUBCASE("also one that no rule names") {
        CHECK(error_from([&] { detector.push(C{at(4)}); }).kind() == error_kind::late_event);
    }
    SUBCASE("a handler gets it instead") {
        detector.on_late([&](const late_event& late) {
            REQUIRE(late.get_if<B>() != nullptr);
            CHECK(late.get_if<A>() == nullptr);
            log.note(fmt::format("late {} by {}", late.get_if<B>()->v,
                                 seconds_of(late.engine_time()) - seconds_of(late.time())));
        });
        detector.push(B{at(2), 0, 7});
        CHECK(log.take() == "late 7 by 3");
    }
    SUBCASE("or it is counted and taken as of now") {
        detector.take_late_as_now();
        detector.push(B{at(2)});
        CHECK(log.take() == "pair@5");
        CHECK(detector.late_events() == 1);
    }
    SUBCASE("an event more than 366 days ahead fires no timer") {
        const timestamp limit = at(5) + std::chrono::days{366};
        CHECK(error_from([&] { detector.push(C{limit + 1ns}); }).kind() == error_kind::far_ahead);
        CHECK(detector.now() == at(5));
        CHECK(detector.pending_attempts() == 1);
        detector.push(C{limit});
        CHECK(detector.pending_attempts() == 0);
    }
    SUBCASE("that span can be set, and moves with the clock") {
        detector.max_time_ahead(2s);
        for (const int second : {6, 7, 9, 11}) detector.push(C{at(second)});
        CHECK(error_from([&] { detector.push(C{at(14)}); }).kind() == error_kind::far_ahead);
    }
    SUBCASE("a time in the wrong unit does not wrap round") {
        const std::chrono::sys_seconds wild{std::chrono::seconds{1'700'000'000'000'000}};
        CHECK(mentions(error_from([&] { detector.push(B{}, wild); }), "check its unit"));
    }
    SUBCASE("advancing to the past does nothing, and to the end of time ends") {
        detector.advance_to(at(1));
        CHECK(detector.now() == at(5));
        detector.advance_to(timestamp::max());
        CHECK(detector.pending_attempts() == 0);
    }
    SUBCASE("a range is taken whole before its errors come") {
        const std::vector<B> range{{at(1)}, {at(2)}, {at(6)}};
        const error problem = error_from([&] { detector.push(range); });
        CHECK(mentions(problem, "(and 1 more)"));
        CHECK(problem.others().size() == 1);
        CHECK(log.take() == "pair@6");
        CHECK_NOTHROW(detector.push(C{at(7)}));
    }
}

TEST_CASE("a callback that throws costs no other attempt or rule its event") {
    journal log;
    engine detector{rule("fussy", sequence(a, any_of(b, after(5s)))).per(key).then([&](const auto& m) {
                        if (m[a].v == 1) throw std::runtime_error{"no ones"};
                        log.note(fmt::format("fussy{}", m[a].v));
                    }),
                    pairs(log)};
    detector.push(std::vector<A>{{at(0), 0, 1}, {at(0), 0, 2}});

    SUBCASE("on an event") {
        const error problem = error_from([&] { detector.push(B{at(1)}); });
        CHECK(std::string{problem.what()} == "rule \"fussy\": a callback threw: no ones");
        CHECK(problem.rule() == "fussy");
        CHECK_THROWS_AS(std::rethrow_exception(problem.thrown()), std::runtime_error);
        CHECK(log.take() == "fussy2 pair@1 pair@1");
    }
    SUBCASE("on a timer that an event sets off") {
        CHECK(error_from([&] { detector.push(B{at(6)}); }).kind() == error_kind::callback_threw);
        CHECK(log.take() == "fussy2 pair@6 pair@6");
    }
    SUBCASE("with a handler, which may throw in turn") {
        detector.on_error([&](const error& problem) { throw std::logic_error{problem.rule()}; });
        CHECK_THROWS_WITH(detector.push(std::vector<B>{{at(1)}, {at(2)}}), "fussy");
        CHECK(detector.now() == at(2));
    }
    CHECK(detector.pending_attempts() == 0);
}

TEST_CASE("a condition, field or duration that throws is one error, and counts as false") {
    journal log;
    constexpr auto brittle = [](const auto& event) {
        return event.v < 0 ? throw std::range_error{"negative"} : event.v;
    };
    const auto note_errors = [&](const error& problem) { log.note(problem.what()); };

    SUBCASE("a condition on the event runs once for all attempts") {
        engine detector{rule("r", sequence(a, b.where(brittle))).per(key).then(log.matches())};
        detector.on_error(note_errors);
        detector.push(std::vector<A>{{at(0)}, {at(0)}});
        detector.push(std::vector<B>{{at(1), 0, -1}, {at(2), 0, 1}});
        CHECK(log.take() == "rule \"r\": a condition or field threw: negative r@2 r@2");
    }
    SUBCASE("a key") {
        engine detector{rule("r", a).per(field<brittle>).then(log.matches())};
        detector.on_error(note_errors);
        detector.push(std::vector<A>{{at(1), 0, -1}, {at(2), 0, 1}});
        CHECK(log.take() == "rule \"r\": a condition or field threw: negative r@2");
    }
    SUBCASE("a duration") {
        engine detector{rule("r", sequence(a, b, after([=](const auto& m) { return brittle(m[a]) * 1s; })))
                            .per(key)
                            .otherwise([&](const auto&, cause why) { log.note(fmt::format("{}", why)); })};
        detector.on_error(note_errors);
        detector.push(A{at(0), 0, -1});
        detector.push(B{at(1)});
        CHECK(log.take() == "error rule \"r\": a condition or field threw: negative");
    }
    SUBCASE("integer overflow") {
        engine detector{rule("r", a.where(a[v] * INT64_MAX < 0)).global().then(log.matches())};
        CHECK(mentions(error_from([&] { detector.push(A{at(0), 0, 2}); }), "overflowed 64 bits"));
        CHECK(log.take().empty());
    }
}

TEST_CASE("an attempt over the limit is not opened") {
    journal log;
    const auto check_limit = [&](const auto& limited) {
        engine detector{limited.per(key).limit(2).then(log.matches()), rule("other", a).global().then(log.matches())};
        detector.push(std::vector<A>{{at(0), 1}, {at(0), 2}});
        const error problem = error_from([&] { detector.push(A{at(1), 3}); });
        CHECK(problem.kind() == error_kind::attempt_limit);
        CHECK(mentions(problem, "rule \"limited\": its limit of 2 pending attempts"));
        CHECK(detector.pending_attempts() == 2);
        CHECK(detector.live_keys() == 2);
        detector.push(std::vector<A>{{at(10), 3}, {at(11), 3}});
        CHECK(log.take() == "other@0 other@0 other@1 other@10 limited@11 other@11");
    };
    check_limit(rule("limited", sequence(a, a2).within(5s)));
    check_limit(rule("limited", count_in_window(2, 5s, a)));
}

TEST_CASE("rules that feed each other for ever are cut") {
    int rounds = 0;
    engine detector{rule("echo", a).global().emit([&](const auto& m) { return ++rounds, m[a]; })};
    const error problem = error_from([&] { detector.push(A{at(0)}); });
    CHECK(problem.kind() == error_kind::chain_limit);
    CHECK(problem.rule() == "echo");
    CHECK(rounds == 1001);

    detector.max_chain_depth(3);
    CHECK_THROWS_AS(detector.push(A{at(1)}), error);
    CHECK(rounds == 1005);
}

TEST_CASE("a rule with a duration or count that cannot be right is not built") {
    const auto problem_in = [](auto pattern) {
        return std::string{error_from([&] { return rule("r", pattern); }).what()};
    };
    CHECK(problem_in(sequence(a, b.within(0s))) == "rule \"r\": within needs a positive duration");
    CHECK(problem_in(sequence(a, after(-1s))) == "rule \"r\": after needs a positive duration");
    CHECK(problem_in(sequence(a, not_within(0ns, b))) == "rule \"r\": not_within needs a positive duration");
    CHECK(problem_in(count_in_window(0, 1s, a)) == "rule \"r\": count_in_window needs a count from 1 to 100,000,000");
    CHECK(problem_in(sequence(a, repeat(b).at_least(3).at_most(2), c)) ==
          "rule \"r\": repeat has a maximum below its minimum");
    CHECK(problem_in(repeat(a).times(0)) == "rule \"r\": repeat needs a positive count");
    CHECK(problem_in(sequence(repeat(a).at_least(0), b)) ==
          "rule \"r\": at_least(0) needs a step before it and a step directly after it");
    CHECK(problem_in(a.where(view(a).last(0s).count() > 1)) == "rule \"r\": last needs a positive duration");
    CHECK(problem_in(a.where(view(a).last(9).quantile(v, 95) > 1)) ==
          "rule \"r\": quantile needs a fraction from 0 to 1");
    CHECK(mentions(error_from([] { return rule("r", a).limit(0); }), "limit needs a positive count"));
}
