// What durability costs: a durable engine beside writing and syncing as many bytes, and the pause of a snapshot.
// It writes below the working directory, which should be on a real disk.
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>
#include <vigil/durable.hpp>

#include "duel.hpp"
#include "unacked.hpp"

namespace {

using namespace orders;
using namespace vigil;
using namespace std::chrono_literals;
namespace fs = std::filesystem;
using std::chrono::steady_clock;

using safe_engine = durable::engine<Order, Ack>;

// Where the matches go, so that every measure has the same rule.
struct alerts {
    std::optional<durable::outlet> outlet{};
    std::optional<record::jsonl_match_writer> writer{};
    std::uint64_t count = 0;
};

auto detector_for(alerts& out, std::chrono::nanoseconds patience) {
    return engine{unacked(patience).then([&out](const auto& m) {
        ++out.count;
        if (out.outlet) (*out.outlet)(m);
        if (out.writer) out.writer->write(m);
    })};
}

Order order_of(timestamp time, std::uint64_t id) { return {time, id, "ACME", 101.25, 100}; }

// One order in a hundred has no ack.
std::vector<Event> flow_of(std::size_t size) {
    std::mt19937_64 random{1};
    std::vector<Event> flow;
    timestamp now{1s};
    for (std::uint64_t id = 100; flow.size() < size; ++id) {
        flow.emplace_back(order_of(now += 1us, id));
        if (random() % 100 != 0) flow.emplace_back(Ack{now += 1us, id - 50});
    }
    return flow;
}

struct scratch_folder {
    fs::path path = fmt::format("vigil-bench-{}", getpid());

    scratch_folder() { fs::create_directory(path); }
    scratch_folder(const scratch_folder&) = delete;
    ~scratch_folder() { fs::remove_all(path); }
};

struct commits {
    std::size_t group = 0;  // with none, the default: by the clock
    bool has_output = false;
};

std::uint64_t run_durably(const std::vector<Event>& flow, commits how, duel::stopwatch& watch, std::uint64_t& bytes) {
    const scratch_folder scratch;
    durable::folder_options options;
    if (how.group != 0) options.commit_every.reset();
    durable::folder home{scratch.path, options};
    alerts out;
    if (how.has_output) out.outlet = home.add_output("alerts", durable::jsonl_file(scratch.path / "alerts.jsonl"));
    auto detector = detector_for(out, 1ms);
    safe_engine safe{home, detector};
    safe.await_snapshot();

    watch.time([&] {
        std::uint64_t place = 0;
        std::size_t left = how.group;
        for (const Event& each : flow) {
            safe.push(each, durable::resume_at{++place});
            if (--left == 0) safe.commit(), left = how.group;
        }
        safe.commit();
        return place;
    });
    bytes = 0;
    for (const auto& each : fs::directory_iterator{scratch.path})
        bytes += each.path().extension() == ".journal" ? each.file_size() : 0;
    return out.count;
}

// It encodes nothing: the journal's bytes are ready, and go out 64 KiB at a time.
std::uint64_t run_plainly(const std::vector<Event>& flow, commits how, duel::stopwatch& watch, std::uint64_t bytes) {
    const scratch_folder scratch;
    record::sink journal{scratch.path / "journal"};
    record::sink lines{scratch.path / "alerts.jsonl"};
    const std::string piece(64 * 1024, 'x');
    std::string gathered;
    alerts out;
    if (how.has_output) out.writer.emplace(record::sink::text(gathered));
    auto detector = detector_for(out, 1ms);

    return watch.time([&] {
        std::uint64_t written = 0;
        auto synced_at = steady_clock::now();
        for (std::size_t done = 0; done < flow.size();) {
            const std::size_t end = std::min(flow.size(), done + (how.group != 0 ? how.group : 4096));
            while (done < end) detector.push(flow[done++]);
            const bool syncs = how.group != 0 || done == flow.size() || steady_clock::now() - synced_at >= 10ms;
            for (const std::uint64_t due = bytes * done / flow.size(); due - written >= (syncs ? 1 : piece.size());) {
                const std::string_view next = std::string_view{piece}.substr(0, due - written);
                journal.write(next);
                written += next.size();
            }
            if (!syncs) continue;
            journal.sync();
            lines.write(gathered);
            gathered.clear();
            synced_at = steady_clock::now();
        }
        return out.count;
    });
}

void race(std::string_view name, std::size_t events, commits how) {
    const std::vector<Event> flow = flow_of(events);
    duel::stopwatch plain{flow.size()};
    duel::stopwatch safe{flow.size()};
    for (int pass = 0; pass < duel::passes; ++pass) {
        std::uint64_t bytes = 0;
        const std::uint64_t matches = run_durably(flow, how, safe, bytes);
        if (run_plainly(flow, how, plain, bytes) != matches) throw std::logic_error{"the results differ"};
    }
    fmt::print("{:<44}{:>10.1f}{:>10.1f}{:>7.2f}x\n", name, plain.nanoseconds(), safe.nanoseconds(),
               safe.nanoseconds() / plain.nanoseconds());
}

double milliseconds_of(const auto& work) {
    const auto start = steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>{steady_clock::now() - start}.count();
}

// Events that touch attempts at random follow the snapshot, so that nearly every page has to be copied.
void measure_pause(std::uint64_t attempts, bool forks) {
    const scratch_folder scratch;
    durable::folder home{scratch.path, {.commit_every = std::nullopt, .snapshot_bytes = 1U << 30U, .forks = forks}};
    alerts out;
    auto detector = detector_for(out, 24h);
    safe_engine safe{home, detector};
    timestamp now{1s};
    for (std::uint64_t id = 0; id < attempts; ++id) safe.push(order_of(now += 1us, id));

    std::mt19937_64 random{1};
    std::vector<double> took(attempts / 5);
    const auto go_on = [&] {
        for (double& each : took) {
            const std::uint64_t id = random() % attempts;
            each = milliseconds_of([&] { safe.push(Ack{now += 1us, id}), safe.push(order_of(now, id)); });
        }
    };
    go_on();
    const double usual = milliseconds_of(go_on);
    safe.await_snapshot();

    const double whole = milliseconds_of([&] { safe.take_snapshot(), safe.await_snapshot(); });
    const double pause = milliseconds_of([&] { safe.take_snapshot(); });
    const double extra = milliseconds_of(go_on) - usual;
    std::ranges::sort(took);
    fmt::print("{:>9} {:<12}{:>9.1f}{:>9.1f}{:>8.3f}{:>14.1f}{:>14.1f}{:>12.0f}\n", attempts,
               forks ? "in a child" : "in place", whole, pause, pause / whole, extra,
               took[took.size() * 99 / 100] * 1e3, took.back() * 1e3);
    if (detector.pending_attempts() != attempts) throw std::logic_error{"attempts were lost"};
}

}  // namespace

int main() {
    fmt::print("{:<44}{:>10}{:>10}{:>8}\n", "an event, with commits", "plain ns", "vigil ns", "cost");
    race("every 10 ms, the default", 2'000'000, {});
    race("every 10 ms, and matches to a file", 2'000'000, {.has_output = true});
    race("every 100,000 events", 2'000'000, {.group = 100'000});
    race("every 1,000 events", 100'000, {.group = 1000});
    race("every 10 events, and matches to a file", 2000, {.group = 10, .has_output = true});

    fmt::print("\n{:>9} {:<12}{:>9}{:>9}{:>8}{:>14}{:>14}{:>12}\n", "attempts", "snapshot", "whole ms", "pause ms",
               "share", "after: + ms", "p99 pair us", "longest us");
    for (const std::uint64_t attempts : {10'000U, 1'000'000U}) {
        for (const bool forks : {true, false}) measure_pause(attempts, forks);
    }
}
