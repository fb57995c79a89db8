// One rule, and a host on a clock of its own, for the tests of vigil::live.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <boost/describe.hpp>

#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <vigil/durable.hpp>
#include <vigil/live.hpp>
#include <vigil/vigil.hpp>

namespace live_support {

using namespace vigil;
using namespace std::chrono_literals;
using std::chrono::nanoseconds;

struct Order {
    timestamp time;
    int id = 0;
    std::string note = {};  // owns memory, so that the sanitizers see every move
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, note))

struct Ack {
    timestamp time;
    int id = 0;
};
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))

inline constexpr auto id = field<&Order::id, &Ack::id>;
inline constexpr auto patience = 100ms;

using feeds_type = live::sequencer<Order, Ack>;
using ids = std::vector<int>;

inline constexpr timestamp today = std::chrono::sys_days{std::chrono::year{2026} / 3 / 2};
constexpr timestamp at(nanoseconds since) { return today + since; }

// An engine that finds orders with no ack, and notes all that it is given.
class watcher {
public:
    ids taken;  // an ack as minus its id
    std::vector<timestamp> times;
    ids unacked;
    std::vector<timestamp> unacked_times;
    std::function<void(int)> on_unacked;

    watcher() {
        const auto pattern = sequence(event<Order, "order">, not_within(patience, event<Ack, "ack">));
        engine_.add(rule("unacked", pattern).per(id).then([this](const auto& m) {
            unacked.push_back(m.key());
            unacked_times.push_back(m.time());
            if (on_unacked) on_unacked(m.key());
        }));
    }

    template <class Event>
    void push(const Event& given) {
        push(given, given.time);
    }

    template <class Event>
    void push(const Event& given, timestamp time) {
        taken.push_back(std::is_same_v<Event, Order> ? given.id : -given.id);
        times.push_back(time);
        engine_.push(given, time);
    }

    void advance_to(timestamp time) { engine_.advance_to(time); }
    std::optional<timestamp> next_deadline() const { return engine_.next_deadline(); }
    std::optional<timestamp> now() const { return engine_.now(); }
    void persist(auto& archive) { engine_.persist(archive); }

private:
    durable::any_engine<Order, Ack> engine_;
};

// The least that a sequencer can drive.
struct bare_target {
    std::function<void(const Order&)> on_order;

    void push(const Order& given, timestamp) const { on_order(given); }
    static void push(const Ack&, timestamp) {}
    static void advance_to(timestamp) {}
    static std::optional<timestamp> next_deadline() { return {}; }
};

// An event loop that sleeps exactly as long as it is told to.
struct host {
    live::manual_clock clock{today};
    watcher target;
    feeds_type feeds;
    ids late;
    ids wild;
    std::vector<std::string> gaps;
    std::size_t polls = 0;

    explicit host(live::sequencer_options options = {}) : feeds(target, with_clock(options)) { listen(); }

    // A new sequencer, for the same target and on the same clock.
    void renew(const live::sequencer_options& options) {
        detail::remake(feeds, target, with_clock(options));
        listen();
    }

    void listen() {
        const auto note_in = [](ids& list) {
            return [&list](const live::stray_event& stray) {
                list.push_back(stray.get_if<Order>() ? stray.get_if<Order>()->id : -stray.get_if<Ack>()->id);
            };
        };
        feeds.on_late(note_in(late));
        feeds.on_wild(note_in(wild));
        feeds.on_gap(
            [this](live::gap gap) { gaps.push_back(fmt::format("{} {}-{}", gap.source, gap.first, gap.last)); });
    }

    nanoseconds elapsed() const { return clock.steady().time_since_epoch(); }
    const live::sequencer_metrics& metrics() const { return feeds.metrics(); }

    void wait(nanoseconds span) {
        const nanoseconds until = elapsed() + span;
        for (nanoseconds sleep = feeds.poll(); elapsed() < until; sleep = feeds.poll()) {
            if (++polls > 1'000'000) FAIL("the sequencer keeps asking to be polled");
            clock.advance(std::min(sleep, until - elapsed()));
        }
    }

    void wait_until(nanoseconds since_start) { wait(since_start - elapsed()); }

private:
    live::sequencer_options with_clock(live::sequencer_options options) const {
        options.clock = &clock;
        return options;
    }
};

}  // namespace live_support

template <>
struct doctest::StringMaker<live_support::ids> {
    static String convert(const live_support::ids& list) { return fmt::format("{}", fmt::join(list, " ")).c_str(); }
};
