// The runner's threads. The clock stands still unless a test moves it, so nothing here depends on the machine's speed.
#include <array>
#include <atomic>
#include <future>
#include <random>
#include <stdexcept>
#include <system_error>
#include <thread>

#include "replay.hpp"

using namespace live_support;

namespace {

using runner_type = live::runner<Order, Ack>;

void wait_until(const auto& condition) {
    while (!condition()) std::this_thread::sleep_for(100us);
}

// Keeps the runner's thread busy for as long as it lives.
class obstruction {
public:
    explicit obstruction(runner_type& running) {
        running.post([this, cleared = cleared_.get_future().share()] {
            is_in_place_ = true;
            cleared.wait();
        });
        wait_until([&] { return is_in_place_.load(); });
    }
    ~obstruction() { cleared_.set_value(); }

private:
    std::promise<void> cleared_;
    std::atomic<bool> is_in_place_ = false;
};

}  // namespace

TEST_CASE("a recording can be fed to a source") {
    host loop;
    live::runner running{loop.feeds};
    auto source = running.add_source();
    std::string bytes;
    record::journal_writer<Order, Ack>{record::sink::text(bytes)}.push(Order{at(1ms), 7, "x"});
    record::feed(source, record::read_journal<Order, Ack>(record::source::text(bytes)));
    running.stop();
    CHECK(loop.target.taken.size() == 1);
}

TEST_CASE("producers at any pace, through small queues and a small sequencer, give one ordered stream") {
    constexpr int each_sends = 1500;
    for (const live::waiting how : {live::waiting::sleep, live::waiting::spin}) {
        host loop{{.capacity = 64}};
        live::runner running{loop.feeds, {.wait = how, .queue_capacity = how == live::waiting::spin ? 512U : 16U}};
        {
            std::array sources{running.add_source(), running.add_source(), running.add_source()};
            std::vector<std::jthread> producers;
            producers.reserve(sources.size());
            for (int first = 0; auto& source : sources) {
                producers.emplace_back([first = first++, feed = std::move(source)]() mutable {
                    for (int i = first; i < 3 * each_sends; i += 3)
                        feed.push(Order{at(i * 1us), i, std::string(20, 'x')});
                });
            }
            CHECK(running.metrics().prometheus_text().find("vigil_source_queue_depth") != std::string::npos);
        }
        running.stop();
        CHECK(loop.target.taken.size() == 3 * each_sends);
        CHECK(std::ranges::is_sorted(loop.target.taken));
        CHECK(loop.metrics().released_early.value() == 0);
    }
}

TEST_CASE("a full queue pushes back") {
    host loop;
    live::runner running{loop.feeds, {.queue_capacity = 4}};
    auto feed = running.add_source({.name = "feed"});
    const live::source_metrics& counts = running.metrics().source("feed");
    std::jthread producer;
    {
        const obstruction busy{running};
        for (int i = 1; i <= 4; ++i) CHECK(feed.try_push(Order{at(0s), i}));
        Order fifth{at(0s), 5, "kept"};
        CHECK_FALSE(feed.try_push(std::move(fifth)));
        CHECK(fifth.note == "kept");  // NOLINT(bugprone-use-after-move)
        producer = std::jthread{[&] { feed.push(Order{at(0s), 5}); }};
        wait_until([&] { return counts.queue_full.value() == 2; });
        CHECK(counts.queue_depth() == 4);
    }
    producer.join();
    CHECK(running.call([&] { return loop.target.taken; }) == ids{1, 2, 3, 4, 5});
    CHECK(counts.queue_depth() == 0);
}

TEST_CASE("stopping takes exactly what was accepted") {
    for (std::uint64_t round = 0; round < 40; ++round) {
        host loop;
        live::runner running{loop.feeds, {.queue_capacity = round % 2 == 0 ? 2U : 256U}};
        auto idle = running.add_source();
        std::size_t accepted = 0;
        std::jthread producer{[&accepted, feed = running.add_source({.name = "feed"})]() mutable {
            while (feed.push(Ack{at(0s), 1})) ++accepted;
        }};
        wait_until([&] { return running.metrics().source("feed").received.value() >= round; });
        running.stop();
        producer.join();
        CHECK(loop.target.taken.size() == accepted);
        CHECK_FALSE(idle.push(Ack{}));
        CHECK_FALSE(running.post([] {}));
        CHECK_THROWS_WITH(running.call([] {}), doctest::Contains("has stopped"));
    }
}

TEST_CASE("sources that were held back for an idle one are still merged at the stop") {
    host loop{{.capacity = 16}};
    live::runner running{loop.feeds};
    std::array sources{running.add_source(), running.add_source(), running.add_source()};
    for (std::size_t i = 0; i < 400; ++i) sources.at(i % 2).push(Order{at(1us) + static_cast<int>(i) * 1us, 0});
    running.stop();
    CHECK(loop.target.taken.size() == 400);
    CHECK(loop.metrics().released_early.value() == 0);
}

TEST_CASE("the runner wakes by itself to fire a deadline on the real clock") {
    watcher target;
    std::promise<int> alert;
    target.on_unacked = [&](int order) { alert.set_value(order); };
    feeds_type feeds{target, {.grace = 1ms}};
    live::runner running{feeds};
    auto feed = running.add_source();
    const auto start = std::chrono::steady_clock::now();
    feed.push(Order{timestamp{1s}, 7});
    CHECK(alert.get_future().get() == 7);
    CHECK(std::chrono::steady_clock::now() - start >= patience);
}

TEST_CASE("a backlog in the runner's queue is not silence") {
    host loop;
    live::runner running{loop.feeds};
    auto feed = running.add_source();
    feed.push(Order{at(0s), 1});
    {
        const obstruction busy{running};
        for (int i = 0; i < 1000; ++i) feed.push(Ack{at(1ms), 0});
        feed.push(Ack{at(2ms), 1});
        loop.clock.advance(1min);
    }
    running.stop();
    CHECK(loop.target.unacked.empty());
    CHECK(loop.late.empty());
}

TEST_CASE("the journal of a run with racing producers and a racing clock replays to the same matches") {
    recording tape;
    host loop{{.hold = 2ms, .grace = 2ms}};
    loop.feeds.journal_to(tape.journal);
    live::runner running{loop.feeds, {.queue_capacity = 8}};
    const auto produce = [&]<class Event>(Event sent, unsigned seed) {
        return std::jthread{[&loop, sent, random = std::mt19937{seed}, feed = running.add_source()]() mutable {
            for (sent.id = 0; sent.id < 1000; ++sent.id) {
                loop.clock.advance(random() % 2000 * 1us);
                sent.time = loop.clock.system();
                if (random() % 4 == 0) std::this_thread::yield();
                if (random() % 10 != 0) feed.push(sent);
            }
        }};
    };
    {
        const std::array producers{produce(Order{}, 1), produce(Ack{}, 2)};
        running.inject(Order{{}, 5000});
    }
    running.add_source().advance_to(loop.clock.system() + 1s);
    running.stop();
    CHECK(std::ranges::count(loop.target.unacked, 5000) == 1);
    tape.check_replay_against(loop.target);
}

TEST_CASE("errors reach the host, and the runner carries on") {
    host loop;
    live::runner running{loop.feeds};
    auto feed = running.add_source();
    CHECK_THROWS_WITH(running.call([] { throw std::runtime_error{"called"}; }), "called");
    CHECK_THROWS_WITH(running.call([&] { running.call([] {}); }), doctest::Contains("cannot wait for itself"));
    running.post([] { throw std::runtime_error{"an error that this test expects"}; });
    feed.push(Ack{at(0s), 1});
    CHECK_THROWS_WITH(running.stop(), "an error that this test expects");
    CHECK(loop.target.taken == ids{-1});
    CHECK_NOTHROW(running.stop());
}

TEST_CASE("a callback can stop its runner, and a source can outlive it") {
    host loop;
    std::optional<runner_type> running{std::in_place, loop.feeds};
    auto feed = running->add_source();
    running->call([&] { running->stop(); });
    running.reset();
    CHECK_FALSE(feed.push(Ack{}));
}

#ifdef __linux__
TEST_CASE("a runner is pinned, or says why not") {
    host loop;
    CHECK_THROWS_WITH_AS(runner_type(loop.feeds, {.core = 100'000}), doctest::Contains("core 100000"),
                         std::system_error);
    const int core = live::allowed_cores().back();
    CHECK(runner_type(loop.feeds, {.core = core}).call(live::allowed_cores) == std::vector{core});
}
#endif
