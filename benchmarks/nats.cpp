// Times a worker against a consumer that only receives the same stream, and the taking over of a partition.
// It starts a nats-server of its own, which shares the machine with both.
#include <fmt/format.h>
#include <nats/nats.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <random>
#include <thread>
#include <vector>
#include <vigil/nats.hpp>

#include "../examples/local_nats.hpp"
#include "unacked.hpp"

namespace {

using namespace orders;
using namespace vigil;
using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr auto lease = 1s;
constexpr std::size_t events_in_batches = 4'000'000;
constexpr int passes = 2;

nats::cluster_options options_for(const std::string& url, const std::string& name) {
    return {.servers = {url}, .name = name, .partitions = 1};
}

// An event each microsecond. An order is acknowledged a hundred orders later, except for one in a thousand.
std::vector<Event> flow(std::size_t count) {
    std::mt19937_64 random{1};
    std::vector<Event> events;
    const auto now = [&] { return timestamp{24h + 1us * events.size()}; };
    for (std::uint64_t id = 100; events.size() < count; ++id) {
        events.emplace_back(Order{now(), id, "ACME", 100, 1});
        if (random() % 1000 != 0) events.emplace_back(Ack{now(), id - 100});
    }
    return events;
}

double seconds_since(steady_clock::time_point start) {
    return std::chrono::duration<double>{steady_clock::now() - start}.count();
}

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error{what};
}

// The client library's own ordered consumer, which acknowledges nothing. It does not look inside the messages.
double seconds_to_receive(const nats::cluster_options& options) {
    natsConnection* connection = nullptr;
    jsCtx* context = nullptr;
    require(natsConnection_ConnectTo(&connection, options.servers[0].c_str()) == NATS_OK, "no connection");
    natsConnection_JetStream(&context, connection, nullptr);
    jsStreamInfo* info = nullptr;
    require(js_GetStreamInfo(&info, context, (options.name + "_in_0").c_str(), nullptr, nullptr) == NATS_OK,
            "no stream");
    jsSubOptions ordered;
    jsSubOptions_Init(&ordered);
    ordered.Ordered = true;

    const auto start = steady_clock::now();
    natsSubscription* subscription = nullptr;
    js_SubscribeSync(&subscription, context, info->Config->Subjects[0], nullptr, &ordered, nullptr);
    natsSubscription_SetPendingLimits(subscription, -1, -1);
    for (std::uint64_t left = info->State.Msgs; left != 0; --left) {
        natsMsg* message = nullptr;
        require(natsSubscription_NextMsg(&message, subscription, 60'000) == NATS_OK, "a message is missing");
        natsMsg_Destroy(message);
    }
    const double took = seconds_since(start);
    natsSubscription_Destroy(subscription);
    jsStreamInfo_Destroy(info);
    jsCtx_Destroy(context);
    natsConnection_Destroy(connection);
    return took;
}

// A worker on a thread, which notes when it has the partition.
class Worker {
public:
    explicit Worker(const nats::cluster& shared)
        : thread_([this, shared](const std::stop_token& stop) {
              const auto note = [this](const std::string& news) {
                  if (news.starts_with("took")) took_.set_value(steady_clock::now());
              };
              nats::run_worker(shared, stop, {.lease = lease, .save_every = 1h, .notify = note});
          }) {}

    steady_clock::time_point await_partition() { return took_.get_future().get(); }

private:
    std::promise<steady_clock::time_point> took_;
    std::jthread thread_;
};

// In events a second, the best of the passes.
struct Rates {
    double published = 0;
    double received = 0;
    double worked = 0;
};

// The worker is timed until a reader has the last match.
Rates race(std::string_view name, const std::string& url, std::size_t count, std::size_t batch) {
    const std::vector<Event> events = flow(count);
    const timestamp end{25h};
    std::size_t expected = 0;
    engine one{unacked(5ms).then([&](const auto&) { ++expected; })};
    one.push(events);
    one.advance_to(end);

    Rates best;
    const auto note = [&](double& rate, double seconds) {
        rate = std::max(rate, static_cast<double>(events.size()) / seconds);
    };
    for (int pass = 0; pass < passes; ++pass) {
        const auto options = options_for(url, fmt::format("race-{}-{}", batch, pass));
        const nats::cluster shared{options, unacked(5ms)};
        nats::publisher feed{shared, {.batch = batch}};
        auto start = steady_clock::now();
        feed.push(events);
        feed.advance_to(end);
        feed.flush();
        note(best.published, seconds_since(start));

        seconds_to_receive(options);  // so that both find the server's cache as a reader leaves it
        note(best.received, seconds_to_receive(options));

        nats::reader matches{options};
        Worker worker{shared};
        start = worker.await_partition();
        std::size_t found = 0;
        while (found < expected) found += matches.next(1min).value().lines.size();
        note(best.worked, seconds_since(start));
        require(found == expected && shared.wait_until_idle(1min) && matches.rest().empty(), "the results differ");
    }
    fmt::print("{:<36}{:>14.2f}{:>14.2f}{:>14.2f}{:>7.2f}x\n", name, best.published / 1e6, best.received / 1e6,
               best.worked / 1e6, best.worked / best.received);
    return best;
}

void time_takeover(const std::string& url, std::uint64_t attempts) {
    const auto options = options_for(url, fmt::format("takeover-{}", attempts));
    const nats::cluster shared{options, unacked(5ms)};
    nats::publisher feed{shared};
    for (std::uint64_t id = 0; id < attempts; ++id) feed.push(Order{timestamp{24h}, id, "ACME", 100, 1});
    feed.flush();

    std::optional<local::Process> doomed{std::vector<std::string>{local::this_program(), url, options.name}};
    require(local::eventually([&] { return shared.status()[0].unsaved == 0; }), "nothing was saved");
    std::optional<Worker> standby{shared};
    std::this_thread::sleep_for(lease / 2);
    auto start = steady_clock::now();
    doomed.reset();
    const std::chrono::duration<double> after_death = standby->await_partition() - start;

    feed.push(Order{timestamp{24h}, attempts, "ACME", 100, 1});  // so that it has to save
    feed.flush();
    Worker next{shared};
    std::this_thread::sleep_for(lease / 2);
    start = steady_clock::now();
    standby.reset();
    const std::chrono::duration<double> after_leaving = next.await_partition() - start;
    fmt::print("{:<36}{:>14.2f}{:>14.2f}\n", fmt::format("{} attempts pending", attempts), after_death.count(),
               after_leaving.count());
}

std::vector<std::size_t> own_cores() {
    cpu_set_t allowed;
    local::checked(sched_getaffinity(0, sizeof allowed, &allowed), "sched_getaffinity");
    std::vector<std::size_t> cores;
    for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    return cores;
}

// The threads and processes that this thread starts from now on keep to them too.
void keep_to(const std::vector<std::size_t>& cores) {
    cpu_set_t allowed{};
    for (const std::size_t core : cores) CPU_SET(core, &allowed);
    local::checked(sched_setaffinity(0, sizeof allowed, &allowed), "sched_setaffinity");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc == 3) {
        nats::run_worker(nats::cluster{options_for(argv[1], argv[2]), unacked(5ms)}, {},
                         {.lease = lease, .save_every = 0ms, .notify = [](const auto&) {}});
        return 0;
    }
    const local::Servers server;
    const std::string url = server.urls()[0];

    fmt::print("{:<36}{:>14}{:>14}{:>14}{:>8}\n", "million events a second", "publisher", "bare consumer", "worker",
               "ratio");
    const Rates single = race("one message per event", url, 10'000, 1);
    const Rates batched = race("in batches", url, events_in_batches, nats::publisher_options{}.batch);
    if (const std::vector<std::size_t> cores = own_cores(); cores.size() > 1) {
        const std::jthread pinned{[&] {
            keep_to({cores.begin() + 1, cores.end()});
            const local::Servers apart;
            keep_to({cores.front()});
            race("in batches, on separate cores", apart.urls()[0], events_in_batches, nats::publisher_options{}.batch);
        }};
    }
    fmt::print("in batches, the worker is {:.0f}x as fast as anything on single events\n\n",
               batched.worked / std::max(single.received, single.worked));

    fmt::print("{:<36}{:>14}{:>14}\n", "seconds to take over, lease 1 s", "owner killed", "owner leaves");
    for (const std::uint64_t attempts : {1'000U, 1'000'000U}) time_takeover(url, attempts);
}
