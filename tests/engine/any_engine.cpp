#include <vector>

#include "elsewhere.hpp"
#include "support.hpp"

using namespace support;

namespace {

auto timer(std::string name, std::chrono::seconds delay, journal& log) {
    return rule(std::move(name), sequence(a, after(delay))).per(key).then(log.matches());
}

}  // namespace

TEST_CASE("an any_engine is a member, filled from several translation units") {
    service host;
    host.detector.add(rule("here", sequence(a, after(1s))).per(parity).then(host.log.matches()));
    add_rules_from_elsewhere(host);
    host.detector.push(A{at(0)});
    host.detector.advance_to(at(5));
    CHECK(host.log.take() == "here@1 heard@2");
}

TEST_CASE("rules are added, replaced and removed while it runs") {
    journal log;
    any_engine<A, B> detector{timer("one", 5s, log), timer("two", 5s, log)};
    detector.push(A{at(0)});

    SUBCASE("a removed rule's timers do not fire") {
        CHECK(detector.remove("one"));
        CHECK(!detector.remove("one"));
        CHECK(detector.size() == 1);
        detector.advance_to(at(9));
        CHECK(log.take() == "two@5");
    }
    SUBCASE("a replacement keeps the place in the order, and the deadlines that are set") {
        detector.replace(timer("one", 2s, log));
        detector.push(A{at(1)});
        detector.advance_to(at(9));
        CHECK(log.take() == "one@3 one@5 two@5 two@6");
    }
    SUBCASE("it may be written with another callback") {
        detector.replace(rule("two", sequence(a, after(1s))).per(key).emit([&](const auto& m) {
            log.note(fmt::format("new@{}", seconds_of(m.time())));
            return B{m.time()};
        }));
        detector.advance_to(at(9));
        CHECK(log.take() == "one@5 new@5");
    }
    SUBCASE("one of another shape is refused for as long as there is state to lose") {
        const auto echo = rule("one", a).global().then(log.matches());
        const error refusal = error_from([&] { detector.replace(echo); });
        CHECK(refusal.kind() == error_kind::refused);
        CHECK(mentions(refusal, "rule \"one\": it holds state"));
        detector.advance_to(at(5));
        detector.replace(echo);
        detector.push(A{at(6)});
        CHECK(log.take() == "one@5 two@5 one@6");
    }
    SUBCASE("start_empty keeps only the place in the order") {
        detector.start_empty(timer("one", 4s, log));
        detector.push(A{at(1)});
        detector.advance_to(at(9));
        CHECK(log.take() == "one@5 two@5 two@6");
    }
    SUBCASE("a wrong name is an error and changes nothing") {
        CHECK(mentions(error_from([&] { detector.add(timer("one", 1s, log)); }), "rule \"one\": its name is taken"));
        CHECK(mentions(error_from([&] { detector.replace(timer("three", 1s, log)); }), "none was replaced"));
        CHECK(detector.pending_attempts() == 2);
    }
    SUBCASE("an event type that it does not list moves the clock") {
        detector.push(C{at(5)});
        CHECK(log.take() == "one@5 two@5");
    }
}

TEST_CASE("a callback may change the rules") {
    journal log;
    any_engine<A, B> detector;
    const auto echo = [&](std::string name) { return rule(std::move(name), a).global().then(log.matches()); };

    SUBCASE("a rule that removes itself and another silences both at once") {
        detector.add(rule("once", sequence(a, after(1s))).per(key).then([&](const auto&) {
            log.note("once");
            detector.remove("once");
            detector.remove("victim");
        }));
        detector.add(timer("victim", 1s, log));
        detector.push(std::vector<A>{{at(0), 1}, {at(0), 2}, {at(0) + 1ms, 3}});
        detector.advance_to(at(9));
        CHECK(log.take() == "once");
        CHECK(detector.pending_attempts() == 0);
    }
    SUBCASE("an added rule sees the next event, not the current one") {
        detector.add(rule("parent", a).global().then([&](const auto&) {
            detector.add(echo("child"));
            detector.replace(echo("parent"));
        }));
        detector.push(std::vector<A>{{at(0)}, {at(1)}});
        CHECK(log.take() == "parent@1 child@1");
    }
    SUBCASE("of several changes to one rule, the last counts") {
        detector.add(rule("parent", a).global().then([&](const auto&) {
            detector.replace(timer("first", 2s, log));
            detector.replace(timer("first", 3s, log));
            detector.replace(timer("second", 2s, log));
            detector.start_empty(timer("second", 4s, log));
            detector.remove("parent");
        }));
        detector.add(timer("first", 1s, log));
        detector.add(timer("second", 1s, log));
        detector.push(std::vector<A>{{at(0)}, {at(2)}});
        detector.advance_to(at(9));
        CHECK(log.take() == "first@1 first@5 second@6");
    }
}
