// Watches a redundant pair of unreliable feeds for orders with no ack, and then replays its journal.
//
//   live_feed [--metrics]   also prints the page for Prometheus
#include <vigil/live.hpp>
#include <vigil/record/journal.hpp>
#include <vigil/vigil.hpp>

#include <fmt/core.h>
#include <boost/describe.hpp>

#include <cstdio>
#include <future>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "loopback_feed.hpp"

using namespace vigil;
using namespace std::chrono_literals;

namespace {

struct Order {
    timestamp time;
    int id;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id))

struct Ack {
    timestamp time;
    int id;
};
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))

constexpr auto order = event<Order, "order">;
constexpr auto ack = event<Ack, "ack">;
constexpr auto id = field<&Order::id, &Ack::id>;

using Alerts = std::vector<std::pair<int, timestamp>>;
using Runner = live::runner<Order, Ack>;

double in_ms(std::chrono::nanoseconds span) { return std::chrono::duration<double, std::milli>{span}.count(); }

void say(const std::string& line) {
    fmt::print("{}\n", line);
    static_cast<void>(std::fflush(stdout));
}

auto make_detector(Alerts& alerts, bool is_live) {
    return engine{
        rule("unacked", sequence(order, not_within(100ms, ack))).per(id).then([&alerts, is_live](const auto& m) {
            alerts.emplace_back(m[order].id, m.time());
            if (!is_live) return;
            say(fmt::format("ALERT order {} has no ack, {:.1f} ms after its deadline{}", m[order].id,
                            in_ms(std::chrono::system_clock::now() - m.time()),
                            m[order].id == loopback::last_before_silence ? " (the feed is silent)" : ""));
        })};
}

// One publisher, and one thread that reads it into the runner.
void carry(const std::vector<loopback::Packet>& stream, unsigned line, Runner::source feed) {
    const loopback::Socket in;
    const loopback::Socket out;
    in.connect_to(out);
    out.connect_to(in);
    say(fmt::format("line {:c} comes to 127.0.0.1:{}", 'A' + line, in.port()));

    auto publisher = std::async(std::launch::async, [&] { loopback::publish(stream, out, line); });
    for (bool is_over = false; !is_over;) {
        is_over = publisher.wait_for(0s) == std::future_status::ready;
        while (const auto packet = in.receive()) {
            const live::numbered number{packet->number};
            packet->is_ack ? feed.push(Ack{packet->time, packet->order}, number)
                           : feed.push(Order{packet->time, packet->order}, number);
        }
    }
    publisher.get();
}

void show(const live::sequencer_metrics& counts) {
    const live::source_metrics& a = counts.source("A");
    const live::source_metrics& b = counts.source("B");
    say(fmt::format("{} events, {} duplicates, {} late, {} missing; latency {:.3f} ms median, {:.3f} ms at 99%",
                    counts.released.value(), a.duplicates.value() + b.duplicates.value(),
                    a.late.value() + b.late.value(), a.missing.value(), in_ms(counts.latency.quantile(0.5)),
                    in_ms(counts.latency.quantile(0.99))));
}

Alerts watch(record::sink journal_file, bool prints_metrics) {
    Alerts alerts;
    auto detector = make_detector(alerts, true);
    record::journal_writer<Order, Ack> journal{std::move(journal_file)};
    live::sequencer<Order, Ack> feeds{detector, {.time_every = 1}};
    feeds.journal_to(journal);
    feeds.on_late([](const live::stray_event& late) { say(fmt::format("a late event on line {}", late.source())); });

    Runner running{feeds};
    auto a = running.add_source({.name = "A"});
    auto b = running.add_source({.name = "B", .copy_of = "A"});
    const auto stream = loopback::make_stream(std::chrono::system_clock::now() - 10ms);
    auto line_a = std::async(std::launch::async, carry, stream, 0, std::move(a));
    auto line_b = std::async(std::launch::async, carry, stream, 1, std::move(b));
    while (line_a.wait_for(500ms) != std::future_status::ready) show(running.metrics());
    line_a.get();
    line_b.get();
    running.stop();
    show(running.metrics());
    if (prints_metrics) say(running.metrics().prometheus_text());
    return alerts;
}

}  // namespace

int main(int argc, char** argv) {
    const bool prints_metrics = argc == 2 && std::string_view{argv[1]} == "--metrics";
    if (argc > 1 && !prints_metrics) {
        fmt::print(stderr, "usage: live_feed [--metrics]\n");
        return 2;
    }
    try {
        std::string journal;  // a real host would give a path
        const Alerts raised = watch(record::sink::text(journal), prints_metrics);

        Alerts replayed;
        auto detector = make_detector(replayed, false);
        record::feed(detector, record::read_journal<Order, Ack>(record::source::text(journal)));
        fmt::print("a replay of the journal's {} bytes gives {} {} matches\n", journal.size(),
                   replayed == raised ? "the same" : "DIFFERENT", replayed.size());
        return replayed == raised ? 0 : 1;
    } catch (const std::exception& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
}
