#include <functional>
#include <latch>
#include <set>
#include <thread>
#include <vigil/live.hpp>
#include <vigil/live/pool.hpp>

#include "support.hpp"

namespace sharding {
namespace {

// One type of engine, whose callbacks each test chooses.
struct hooks {
    std::function<void(const Order&)> on_unacked = [](const Order&) {};
    std::function<void(const Alert&, int)> on_alert = [](const Alert&, int) {};
};

constexpr auto checked_qty =
    field<[](const Order& o) { return o.qty >= 0 ? o.qty : throw std::range_error{"negative"}; }>;
constexpr auto position = view(order).by(trader).latest();

auto unacked_rule(hooks& calls) {
    return rule("unacked", sequence(order, not_within(10ms, ack))).per(id).then([&calls](const auto& m) {
        calls.on_unacked(m[order]);
    });
}

auto alert_rule(hooks& calls) {
    return rule("alerts", alert).per(field<&Alert::serial>).keep(position[checked_qty]).then([&calls](const auto& m) {
        calls.on_alert(m[alert], static_cast<int>(m[value_or(position[checked_qty], -1)]));
    });
}

auto engine_with(hooks& calls, const live::shard_options& options = {.shards = 3}) {
    return live::sharded_engine{options, unacked_rule(calls), alert_rule(calls)};
}

void push_orders(auto& detector, int count) {
    for (int i = 0; i < count; ++i) detector.push(Order{at(0), i, i, i});
}

TEST_CASE("shards: keys are spread over as many threads as asked for") {
    hooks calls;
    std::set<std::thread::id> threads;
    calls.on_unacked = [&](const Order&) { threads.insert(std::this_thread::get_id()); };
    auto detector = engine_with(calls);
    detector.reserve(100, 100);
    push_orders(detector, 50);
    CHECK(detector.progress().size() == 50);
    CHECK(detector.statistics().front().pending_attempts == 50);
    detector.advance_to(at(10));
    CHECK(threads.size() == 3);
    CHECK(threads.contains(std::this_thread::get_id()));
}

TEST_CASE("shards: self-contained callbacks run at once, and what they give out keeps its order") {
    hooks calls;
    std::vector<int> serials;
    std::latch both_in{2};
    std::array<std::atomic<bool>, 2> has_come{};
    live::sharded_engine detector{
        {}, live::self_contained(live::pushing<Alert>(unacked_rule(calls))), alert_rule(calls)};
    calls.on_alert = [&](const Alert& a, int) { serials.push_back(a.serial); };
    calls.on_unacked = [&, host = std::this_thread::get_id()](const Order& o) {
        if (!has_come.at(std::this_thread::get_id() == host ? 0 : 1).exchange(true)) both_in.arrive_and_wait();
        detector.push(Alert{{}, 0, o.id});
    };
    push_orders(detector, 40);
    detector.advance_to(at(10));
    CHECK(serials.size() == 40);
    CHECK(std::ranges::is_sorted(serials));
}

TEST_CASE("shards: gathered events are run by a full batch, and at the end") {
    hooks calls;
    int alerts = 0;
    calls.on_alert = [&](const Alert&, int) { ++alerts; };
    {
        auto detector = engine_with(calls, {.batch = 4});
        for (int i = 0; i < 6; ++i) detector.push(Alert{at(0), 0, i});
        CHECK(alerts == 4);
    }
    CHECK(alerts == 6);
}

TEST_CASE("shards: a loaded table reaches every shard, and its error is told once") {
    hooks calls;
    std::vector<int> read;
    calls.on_alert = [&](const Alert&, int held) { read.push_back(held); };
    auto detector = engine_with(calls);
    detector.load(std::vector{Order{{}, 0, 5, 42}});
    CHECK_FALSE(detector.now());
    for (int i = 0; i < 12; ++i) detector.push(Alert{at(0), 5, i});
    detector.push(Order{at(0), 0, 5, -1});
    CHECK_THROWS_WITH_AS(detector.flush(), "rule \"alerts\": a condition or field threw: negative", error);
    CHECK(read == std::vector(12, 42));
}

TEST_CASE("shards: errors reach the host in order, and cost no match") {
    hooks calls;
    calls.on_unacked = [](const Order& o) { throw std::runtime_error{std::to_string(o.id)}; };
    auto detector = engine_with(calls);
    push_orders(detector, 20);
    detector.push(Halt{at(10)});
    CHECK_FALSE(detector.next_deadline());
    try {
        detector.flush();
        FAIL("nothing was thrown");
    } catch (const error& problem) {
        CHECK(problem.kind() == error_kind::callback_threw);
        CHECK(problem.rule() == "unacked");
        REQUIRE(problem.others().size() == 19);
        CHECK(std::string{problem.others().back().what()}.ends_with(": 19"));
    }
    CHECK_THROWS_WITH_AS(detector.push(Halt{at(9)}), doctest::Contains("a late"), error);
    detector.max_time_ahead(1s);
    CHECK_THROWS_WITH_AS(detector.push(Halt{at(2000)}), doctest::Contains("too far ahead"), error);
    detector.take_late_as_now();
    detector.push(Order{at(0)});
    CHECK(detector.next_deadline() == at(20));
    CHECK(detector.late_events() == 2);
}

TEST_CASE("shards: a callback may push what was declared, and anything else is refused") {
    hooks calls;
    std::vector<int> serials;
    calls.on_alert = [&](const Alert& a, int) { serials.push_back(a.serial); };
    const auto run = [&](auto detector) {
        calls.on_unacked = [&](const Order& o) {
            detector.push(Alert{{}, 0, o.id + (detector.now() == at(10) ? 1 : 0)});
        };
        push_orders(detector, 4);
        detector.advance_to(at(50));
    };
    CHECK_THROWS_WITH_AS(run(engine_with(calls)), doctest::Contains("live::pushing<"), error);
    CHECK(serials.empty());
    run(live::sharded_engine{{.shards = 3}, live::pushing<Alert>(unacked_rule(calls)), alert_rule(calls)});
    CHECK(serials == std::vector{1, 2, 3, 4});

    auto detector = engine_with(calls);
    calls.on_unacked = [&](const Order&) { static_cast<void>(detector.pending_attempts()); };
    push_orders(detector, 1);
    CHECK_THROWS_WITH_AS(detector.advance_to(at(50)), doctest::Contains("cannot be called from a callback"), error);
}

TEST_CASE("shards: settings that cannot be right are refused by name") {
    hooks calls;
    CHECK_THROWS_WITH_AS(engine_with(calls, {.shards = 0}), doctest::Contains("shards must"), std::invalid_argument);
    CHECK_THROWS_WITH_AS(engine_with(calls, {.batch = 0}), doctest::Contains("batch must"), std::invalid_argument);
    CHECK_THROWS_WITH_AS(engine_with(calls, {.cores = {0, 1}}), doctest::Contains("cores must"), std::invalid_argument);
    CHECK_THROWS_AS(engine_with(calls, {.cores = {-1}}), std::system_error);
}

TEST_CASE("shards: a runner drives them, hears their errors, and takes a pool's results") {
    hooks calls;
    live::pool<Alert> workers{{.threads = 2, .capacity = 2}};
    std::set<int> results;
    std::promise<void> all_back;
    calls.on_unacked = [&](const Order& o) {
        workers.submit([o] { return o.id != 0 ? Alert{{}, 0, o.id} : throw std::runtime_error{"in a job"}; });
        if (o.id == 1) throw std::runtime_error{"in a callback"};
    };
    calls.on_alert = [&](const Alert& a, int) {
        if (results.insert(a.serial); results.size() == 19) all_back.set_value();
    };
    auto detector = engine_with(calls);
    std::multiset<std::string> errors;
    live::sequencer<Order, Halt, Alert> feeds{detector, {.grace = 1h, .max_grace = 1h}};
    feeds.on_error([&](const std::exception& problem) { errors.insert(problem.what()); });
    live::runner runner{feeds};
    {
        const auto connected = workers.deliver_to(runner);
        auto source = runner.add_source();
        push_orders(source, 20);
        source.push(Halt{at(10)});
        all_back.get_future().wait();
    }
    runner.stop();
    CHECK(errors == std::multiset<std::string>{"in a job", "rule \"unacked\": a callback threw: in a callback"});
}

TEST_CASE("pool: finish hands over every result in the order of submission") {
    hooks calls;
    live::pool<Alert> workers{{.threads = 3, .capacity = 4}};
    std::vector<int> serials;
    const auto ask = [&](int number) {
        workers.submit([owned = std::make_unique<int>(number)] { return Alert{{}, 0, *owned}; });
    };
    calls.on_alert = [&](const Alert& a, int) {
        serials.push_back(a.serial);
        if (a.serial == 0) ask(30);
    };
    auto detector = engine_with(calls);
    for (int i = 0; i < 30; ++i) ask(i);
    workers.finish(detector);
    CHECK(workers.ready() == 30);  // the engine has no time yet

    detector.advance_to(at(0));
    workers.finish(detector);
    CHECK(serials.size() == 31);
    CHECK(std::ranges::is_sorted(serials));

    workers.submit([]() -> Alert { throw std::range_error{"in a job"}; });
    ask(31);
    CHECK_THROWS_AS(workers.finish(detector), std::range_error);
    CHECK(workers.hand_over(detector) == 1);
    CHECK_THROWS_AS(live::pool<Alert>{{.threads = 0}}, std::invalid_argument);
}

}  // namespace
}  // namespace sharding
