// From a push on one thread to a callback on another, beside queues with nothing behind them.
#include <fmt/core.h>
#include <readerwriterqueue/readerwriterqueue.h>
#include <boost/lockfree/spsc_queue.hpp>

#include <atomic>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vigil/live.hpp>

#include "../market.hpp"
#include "measures.hpp"
#include "samples.hpp"

namespace {

using market::Tick;
namespace live = vigil::live;

constexpr std::uint32_t tick_count = 50'000;
constexpr std::size_t queue_size = live::runner_options{}.queue_capacity;

class relay {
public:
    explicit relay(std::vector<int> cores) : cores_(std::move(cores)) {}

    samples::quantiles latency;

    void through_queue(const auto& try_push, const auto& try_pop) {
        std::atomic<bool> is_ready = false;
        std::jthread consumer{[&] {
            live::pin_this_thread(cores_[1]);
            is_ready = true;
            for (std::uint32_t i = 0; i < tick_count; ++i) {
                while (!try_pop([&](const Tick& tick) { receive(tick); })) live::detail::relax();
            }
        }};
        while (!is_ready) std::this_thread::yield();
        send(tick_count, std::chrono::microseconds{2}, [&](const Tick& tick) {
            while (!try_push(tick)) live::detail::relax();
        });
        consumer.join();
        conclude(tick_count);
    }

    void through_runner(live::waiting how, std::uint32_t count, std::chrono::nanoseconds interval) {
        static constexpr auto tick = vigil::event<Tick, "tick">;
        vigil::engine detector{vigil::rule("every tick", tick).global().then([&](const auto& m) { receive(m[tick]); })};
        live::sequencer<Tick> feeds{detector};
        live::runner running{feeds, {.wait = how, .core = cores_[1]}};
        auto feed = running.add_source();
        send(count, interval, [&](const Tick& sent) { feed.push(sent); });
        running.stop();
        conclude(count);
    }

private:
    void receive(const Tick& tick) { received_[tick.seq] = samples::now(); }

    // Far enough apart that each finds the other thread waiting.
    void send(std::uint32_t count, std::chrono::nanoseconds interval, const auto& push) {
        const std::jthread producer{[&] {
            live::pin_this_thread(cores_[0]);
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::int64_t due = samples::now() + interval.count();
                while (samples::now() < due) live::detail::relax();
                const std::int64_t start = samples::now();
                push(Tick{vigil::timestamp{std::chrono::nanoseconds{start}}, i, 0, 100, 1});
                sent_[i] = start;
            }
        }};
    }

    void conclude(std::uint32_t count) {
        samples::durations taken(count);
        for (std::uint32_t i = 0; i < count; ++i) taken[i] = received_[i] - sent_[i];
        if (std::ranges::min(taken) < 0) throw std::logic_error{"an event did not arrive"};
        latency.add_pass(taken);
    }

    std::vector<int> cores_;
    samples::durations sent_ = samples::durations(tick_count);
    samples::durations received_ = samples::durations(tick_count);
};

void through_own_queue(relay& timed) {
    live::detail::queue<Tick> ticks{queue_size};
    timed.through_queue([&](const Tick& tick) { return ticks.has_room() && (ticks.push([&] { return tick; }), true); },
                        [&](const auto& take) { return ticks.front() && (take(*ticks.front()), ticks.pop(), true); });
}

void through_boost(relay& timed) {
    boost::lockfree::spsc_queue<Tick> ticks{queue_size};
    timed.through_queue([&](const Tick& tick) { return ticks.push(tick); },
                        [&](const auto& take) { return ticks.consume_one(take); });
}

void through_moodycamel(relay& timed) {
    moodycamel::ReaderWriterQueue<Tick> ticks{queue_size};
    timed.through_queue([&](const Tick& tick) { return ticks.try_enqueue(tick); },
                        [&](const auto& take) {
                            Tick tick{};
                            return ticks.try_dequeue(tick) && (take(tick), true);
                        });
}

}  // namespace

void time_runner() {
    const std::vector<int> cores = live::allowed_cores();
    if (cores.size() < 2) return fmt::print("the runner is not timed, since that takes two cores on Linux\n\n");

    relay own{cores};
    relay boosts{cores};
    relay moodycamels{cores};
    relay spinning{cores};
    relay sleeping{cores};
    for (int pass = 0; pass < 7; ++pass) {
        through_own_queue(own);
        spinning.through_runner(live::waiting::spin, tick_count, std::chrono::microseconds{2});
        through_boost(boosts);
        through_moodycamel(moodycamels);
        sleeping.through_runner(live::waiting::sleep, tick_count / 100, std::chrono::microseconds{100});
    }
    fmt::print("{:<36}{:>8}{:>8}{:>8}{:>8}\n", "from thread to thread, in ns", "50%", "ratio", "99%", "ratio");
    const auto print = [&](std::string_view name, const relay& timed) {
        fmt::print("{:<36}", name);
        for (std::size_t i = 0; i < 2; ++i) {
            fmt::print("{:>8}{:>8.2f}", timed.latency.best[i],
                       samples::ratio(timed.latency.best[i], own.latency.best[i]));
        }
        fmt::print("\n");
    };
    print("the runner's queue, bare", own);
    print("boost::lockfree::spsc_queue, bare", boosts);
    print("moodycamel::ReaderWriterQueue, bare", moodycamels);
    print("a spinning runner, to the callback", spinning);
    print("a sleeping runner, to the callback", sleeping);
    fmt::print("\n");
}
