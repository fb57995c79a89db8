// The order in which things happen: the clock, emitted events, pushes from callbacks, and broadcasts.
#include <memory>
#include <ranges>
#include <variant>
#include <vector>

#include "support.hpp"

using namespace support;

TEST_CASE("an absence rule fed by an emit does not care how the clock moves") {
    const auto run = [](std::int64_t stride) {
        journal log;
        engine detector{
            rule("second", sequence(c, not_within(3s, b))).per(key).then(log.matches()),
            rule("first", sequence(a, not_within(5s, b))).per(key).then(log.matches()).emit([](const auto& m) {
                return C{timestamp{}, m.key()};
            })};
        detector.push(std::vector<A>{{at(0), 1}, {at(1), 2}});
        for (std::int64_t second = stride; second <= 20; second += stride) detector.advance_to(at(second));
        return log.take();
    };
    CHECK(run(1) == "first@5 first@6 second@8 second@9");
    CHECK(run(20) == run(1));
}

TEST_CASE("emitted events wait for the current one, and go first in, first out") {
    journal log;
    engine detector{rule("split", a).global().emit([](const auto&) { return std::vector<B>{{{}, 0, 1}, {{}, 0, 2}}; }),
                    rule("odd", b).global().then(log.values(b[v])).emit([](const auto& m) {
                        return m[b].v % 2 == 1 ? std::optional{C{{}, 0, 10}} : std::nullopt;
                    }),
                    rule("last", any_of(a, c)).global().then(log.matches())};
    detector.push(A{at(3)});
    CHECK(log.take() == "last@3 1 2 last@3");
}

TEST_CASE("a callback may push and advance") {
    journal log;
    any_engine<A, B> detector;
    detector.add(rule("relay", a).global().then([&](const auto&) {
        detector.advance_to(at(9));
        detector.push(B{at(-100)});
        log.note("pushed");
    }));
    detector.add(rule("pair", sequence(a, b)).global().then(log.matches()));
    detector.add(rule("wait", sequence(b, after(2s))).global().then(log.matches()));
    detector.push(A{at(5)});
    CHECK(log.take() == "pushed pair@5 wait@7");
    CHECK(detector.now() == at(9));
}

TEST_CASE("a broadcast reaches the keys that have an attempt, and opens nothing") {
    journal log;
    engine detector{rule("caught", sequence(a, halt.where(halt[v] >= a[v])).within(5s))
                        .per(key)
                        .broadcast<Halt>()
                        .then([&](const auto& m) { log.note(fmt::format("{}", m.key())); })};
    detector.push(Halt{at(0), 9});
    CHECK(detector.live_keys() == 0);

    detector.push(std::vector<A>{{at(1), 7, 1}, {at(1), 3, 5}, {at(1), 5, 2}});
    detector.push(Halt{at(2), 2});
    CHECK(log.take() == "7 5");

    detector.push(Halt{at(6), 9});
    CHECK(log.take().empty());
    CHECK(detector.live_keys() == 0);
    CHECK(detector.pending_attempts() == 0);
}

TEST_CASE("push takes variants, ranges of either, and a time of the host's") {
    journal log;
    engine detector{rule("pair", sequence(a, b)).per(key).then(log.matches())};
    using message = std::variant<A, B, Halt>;
    detector.push(message{A{at(1)}});
    detector.push(std::vector<message>{Halt{at(2)}, B{at(3)}});
    detector.push(std::views::iota(4, 7) | std::views::filter([](int second) { return second != 5; }) |
                  std::views::transform([](int second) { return A{at(second)}; }));
    detector.push(message{B{at(0)}}, std::chrono::sys_seconds{8s});
    CHECK(log.take() == "pair@3 pair@8 pair@8");
}

TEST_CASE("next_deadline is exact") {
    engine detector{rule("r", sequence(a, b.within(2s), c).within(10s)).per(key)};
    CHECK(!detector.now());
    CHECK(!detector.next_deadline());
    detector.push(A{at(0)});
    CHECK(detector.next_deadline() == at(2));
    detector.push(B{at(1)});
    CHECK(detector.next_deadline() == at(10));
    detector.push(C{at(3)});
    CHECK(!detector.next_deadline());
}

TEST_CASE("an engine can be moved, and a callback need not be copyable") {
    journal log;
    auto owned = std::make_unique<int>(0);
    engine first{rule("r", sequence(a, after(1s))).per(key).then([&log, count = std::move(owned)](const auto&) mutable {
        log.note(fmt::format("{}", ++*count));
    })};
    first.push(std::vector<A>{{at(0)}, {at(0)}});
    auto second = std::move(first);
    second.advance_to(at(1));
    CHECK(log.take() == "1 2");
}

TEST_CASE("times before 1970 and spans of for ever") {
    journal log;
    engine detector{rule("soon", sequence(a, after(1.5s))).global().then(log.matches()),
                    rule("ever", sequence(a, b).within(std::chrono::hours::max())).global().then(log.matches())};
    detector.push(A{at(-10) - 500ms});
    detector.push(B{at(100)});
    CHECK(log.take() == "soon@-9 ever@100");
}

TEST_CASE("a cooldown counts a key's further matches instead of reporting them") {
    journal log;
    engine detector{rule("r", a).per(key).then(log.matches()).cooldown(5s)};
    detector.push(std::vector<A>{{at(0), 1}, {at(1), 1}, {at(2), 2}, {at(4), 1}, {at(5), 1}, {at(6), 2}, {at(7), 2}});
    CHECK(log.take() == "r@0 r@2 r@5 r@7");
    CHECK(detector.statistics()[0].suppressed == 3);
}
