// Waits for patterns, and hooks that convert.
#include <functional>
#include <memory>
#include <random>
#include <vigil/agents.hpp>

#include "engine/described.hpp"
#include "snapshots.hpp"

namespace watching {
namespace {

using namespace support;

enum class Wants : std::uint8_t { total, total_unless_halted, search, level };

struct Task {
    timestamp time;
    int key;
    Wants wants;
    int v = 0;
};

BOOST_DESCRIBE_STRUCT(Task, (), (time, key, wants, v))

struct Choosing {};
template <bool HearsBroadcast>
struct Totalling {
    int round;
};
struct Searching {};
struct Levelling {};

// A pattern reads this one, and so holds it as an event.
BOOST_DESCRIBE_STRUCT(Totalling<true>, (), (round))
std::string recorded_name(record::format_for<Totalling<true>>) { return "Totalling"; }

constexpr auto id = field<&Task::key, &A::key, &B::key, &C::key>;
constexpr auto value = field<&Task::v, &Totalling<true>::round, &A::v, &B::v, &Halt::v>;

// An agent holds the attempt at the first itself. The second hears a broadcast, and so needs a detector.
constexpr auto total =
    sequence(repeat(a).at_least(0), a2.where(sum(a[value]) + a2[value] >= own<Task>[value]).within(6s)).unless(c);
constexpr auto total_unless_halted = total.unless(halt.where(halt[value] == own<Totalling<true>>[value]));

struct Watcher {
    using next = states<Choosing, Totalling<false>, Totalling<true>, Searching, Levelling>::ending_in<int, int>;

    std::chrono::seconds gap;
    journal* log;

    static next enter(Task& task, Choosing) {
        if (task.wants == Wants::total) return go_to(Totalling<false>{1});
        if (task.wants == Wants::total_unless_halted) return go_to(Totalling<true>{1});
        if (task.wants == Wants::search) return go_to(Searching{});
        return go_to(Levelling{});
    }

    static auto enter(Task&, Totalling<false>) { return wait_for<&total>().within(10s); }
    static auto enter(Task&, Totalling<true>) { return wait_for<&total_unless_halted>().within(10s); }
    template <bool Hears>
    static next resume(Task&, Totalling<Hears> state, const auto& m) {
        if (state.round == 1) return go_to(Totalling<Hears>{2});
        return finish(static_cast<int>(m[sum(a[value])]) + m[a2].v);
    }
    template <bool Hears>
    next otherwise(Task&, Totalling<Hears>, const auto& m) const {
        log->note(fmt::format("{}", m.cause()));
        return fail(static_cast<int>(m[a].size()));
    }
    template <bool Hears>
    void on_deadline(Task&, Totalling<Hears>) const {
        log->note("clean-up");
    }

    auto search() const { return sequence(every(a), b.where(b[value] == a[value]).within(gap)).within(20s); }
    static auto enter(Task&, Searching) { return wait_for<&Watcher::search>(); }
    static next resume(Task&, Searching, const auto& m) { return finish(m[a].v); }

    static auto level() { return holds(view(b).last(5s).count() >= own<Task>[value], 2s); }
    static auto enter(Task&, Levelling) { return wait_for<&level>().within(10s); }
    static next resume(Task&, Levelling, const auto&) { return finish(0); }
};

auto watchers(journal& log) {
    const auto note = [&log](const auto& end, const auto& how) {
        log.note(fmt::format("{}:{}@{}", end.key(), how, seconds_of(end.time())));
    };
    return agent<Task>("watcher", Watcher{2s, &log})
        .per(id)
        .broadcast<Halt>()
        .deadline(at(100))
        .then([=](const auto& end) { note(end, end.result()); })
        .otherwise([=](const auto& end) { end.error() ? note(end, -*end.error()) : note(end, end.cause()); });
}

struct Watch {
    journal log;
    engine<decltype(watchers(log))> detector{watchers(log)};
};

void for_each_way_of_totalling(const std::function<void(Watch&, Wants)>& test) {
    for (const Wants wants : {Wants::total, Wants::total_unless_halted}) {
        CAPTURE(wants);
        Watch fresh;
        test(fresh, wants);
    }
}

TEST_CASE("a pattern reads the agent's data, and sees only the events of its own wait") {
    for_each_way_of_totalling([](Watch& watch, Wants wants) {
        auto& [log, detector] = watch;
        detector.push(A{at(0), 1, 50});
        detector.push(Task{at(1), 1, wants, 10});
        detector.push(Task{at(1), 2, wants, 3});
        for (const int amount : {4, 7, 5, 4}) detector.push(A{at(2), 1, amount});
        CHECK(log.take().empty());
        detector.push(A{at(3), 1, 3});
        CHECK(log.take() == "1:12@3");
        CHECK(detector.pending_attempts() == 1);
    });
}

TEST_CASE("a wait that fails shows what it had bound, and leaves nothing behind") {
    for_each_way_of_totalling([](Watch& watch, Wants wants) {
        auto& [log, detector] = watch;
        for (const int agent : {1, 2, 3}) detector.push(Task{at(0), agent, wants, 10});
        detector.push(A{at(1), 2, 4});
        detector.push(A{at(1), 3, 4});
        detector.push(C{at(3), 3});
        CHECK(log.take() == "forbidden 3:-1@3");
        detector.push(A{at(4), 1, 4});
        detector.push(A{at(5), 1, 4});
        detector.advance_to(at(10));
        CHECK(log.take() == "timed out 2:-1@7 timed out 1:-2@10");
        CHECK(!detector.next_deadline());

        detector.push(Task{at(95), 1, wants, 10});
        detector.push(A{at(96), 1, 9});
        detector.push(A{at(100), 1, 99});
        CHECK(log.take() == "clean-up 1:deadline@100");
    });
}

TEST_CASE("an attempt goes the same way in an agent as in a detector") {
    std::vector<std::string> logs;
    for_each_way_of_totalling([&](Watch& watch, Wants wants) {
        auto& [log, detector] = watch;
        detector.on_error([](const error& problem) { CHECK(problem.kind() == error_kind::refused); });
        std::mt19937 dice{3};
        const auto below = [&](unsigned bound) { return static_cast<int>(dice() % bound); };
        for (int turn = 0; turn < 4000; ++turn) {
            const timestamp now = at(0) + turn * 24'999us;
            const int agent = below(80);
            const int what = below(20);
            if (what < 4) detector.push(Task{now, agent, wants, below(15)});
            if (what == 4) detector.push(C{now, agent});
            if (what > 4) detector.push(A{now, agent, below(7)});
        }
        logs.push_back(log.take());
    });
    CHECK(logs[0].size() > 4000);
    CHECK(logs[0] == logs[1]);
}

TEST_CASE_FIXTURE(Watch, "a wait with every ends at its first match, or with its last attempt") {
    detector.push(Task{at(0), 1, Wants::search});
    detector.push(A{at(1), 1, 7});
    detector.push(A{at(4), 1, 8});
    detector.push(A{at(4), 1, 8});
    detector.push(B{at(4), 1, 7});
    CHECK(log.take().empty());
    SUBCASE("a match") {
        detector.push(B{at(5), 1, 8});
        CHECK(log.take() == "1:8@5");
        detector.advance_to(at(10));  // for the view of another state
    }
    SUBCASE("none") {
        detector.push(A{at(19), 1, 8});
        detector.advance_to(at(30));
        CHECK(log.take() == "1:timed out@20");
    }
    CHECK(!detector.next_deadline());
}

TEST_CASE_FIXTURE(Watch, "a pattern's views hold what came before the wait, and a time-out wins a tie") {
    detector.push(B{at(0), 1});
    detector.push(Task{at(1), 1, Wants::level, 1});
    detector.push(Task{at(1), 2, Wants::level, 1});
    detector.push(B{at(9), 2});
    detector.advance_to(at(30));
    CHECK(log.take() == "1:0@3 2:timed out@11");
}

TEST_CASE_FIXTURE(Watch, "a broadcast reaches the agents whose state it fits, oldest first") {
    for (const int agent : {5, 2, 3}) detector.push(Task{at(0), agent, Wants::total_unless_halted, 1});
    detector.push(A{at(0), 2, 1});
    detector.push(Halt{at(1), 1});
    CHECK(log.take() == "forbidden 5:0@1 forbidden 3:0@1");
}

TEST_CASE("waits for patterns go on alike if they are saved and restored after every input") {
    Watch unbroken;
    Watch used;
    auto fresh = std::make_unique<Watch>();
    std::mt19937 dice{4};
    const auto below = [&](unsigned bound) { return static_cast<int>(dice() % bound); };
    std::size_t compared = 0;
    for (int turn = 0; turn < 400; ++turn) {
        const auto push = [&](const auto& event) {
            for (Watch* each : {&unbroken, &used, fresh.get()}) {
                each->detector.on_error([](const error& problem) { CHECK(problem.kind() == error_kind::refused); });
                each->detector.push(event);
            }
        };
        const timestamp now = at(0) + turn * 260ms;
        const int what = below(20);
        if (what < 5) push(Task{now, below(4), static_cast<Wants>(below(4)), below(6)});
        if (what == 5) below(2) == 0 ? push(C{now, below(4)}) : push(Halt{now, below(3)});
        if (what > 5) what < 14 ? push(A{now, below(4), below(3)}) : push(B{now, below(4), below(3)});
        const std::string expected = unbroken.log.take();
        compared += expected.size();
        REQUIRE(used.log.take() == expected);
        REQUIRE(fresh->log.take() == expected);

        const durable::snapshot saved = durable::save(fresh->detector);
        durable::restore((fresh = std::make_unique<Watch>())->detector, saved);
        durable::restore(used.detector, saved);
    }
    CHECK(compared > 300);
}

struct Named {
    timestamp time;
    std::string name;
};
struct Pounds {
    int amount;
};
struct Pence {
    int amount;
};
struct Asking {};

struct Converter {
    using next = states<Asking>::ending_in<std::string>;

    static auto enter(Named&, Asking) { return call(Pounds{2}, Pence{7}); }
    static next resume(Named&, Asking, const std::optional<std::string>& one, const std::optional<std::string>& two) {
        return finish(*one + "," + *two);
    }
};

TEST_CASE("hooks log and convert in order, whether the reply comes at once or later") {
    journal log;
    std::optional<ticket<std::string, long>> kept;
    const std::string name(40, 'x');
    engine detector{agent<Named>("converter", Converter{})
                        .per(field<&Named::name>)
                        .deadline(1s)
                        .before_call([&](const auto& request) { log.note(std::to_string(request.amount)); })
                        .before_call([](Pounds request) { return Pence{100 * request.amount}; })
                        .before_call([](Pence& request, const std::string& agent) {
                            request.amount += static_cast<int>(agent.size());
                        })
                        .service([&](Pence request, ticket<std::string, long> given) -> std::optional<long> {
                            if (request.amount < 100) return request.amount;
                            kept = std::move(given);
                            log.note(std::to_string(request.amount));
                            return std::nullopt;
                        })
                        .after_call([&](int) { log.note("not a long"); })
                        .after_call([](long amount) { return fmt::format("{}p", amount); })
                        .then([&](const auto& end) { log.note(end.result()); })
                        .on_stray([&](const auto& late, stray why) {
                            log.note(fmt::format("{} {}", why == stray::no_agent ? "gone" : "other", late.value));
                        })};
    detector.push(Named{at(0), name});
    CHECK(log.take() == "2 240 7");
    detector.push(kept->answer(5, at(0)));
    detector.push(kept->answer(6, at(0)));
    CHECK(log.take() == "5p,47p gone 6");
}

}  // namespace
}  // namespace watching
