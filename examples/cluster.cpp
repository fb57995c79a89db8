// Runs two of the demo's rules on a NATS server and three workers, and kills a worker halfway through the order flow.
//
//     ./dev example cluster [FILE]     FILE is a LOBSTER message file; without one, a sample is generated
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <span>
#include <string>
#include <utility>
#include <vector>
#include <vigil/nats.hpp>

#include "demo/rules.hpp"
#include "demo/sample.hpp"
#include "local_nats.hpp"

namespace {

using namespace demo;

constexpr std::size_t partitions = 6;

nats::cluster_options options_for(const std::string& url) {
    return {.servers = {url}, .name = "lobster", .partitions = partitions};
}

// Publishers and workers make the same cluster, and are refused if they do not.
nats::cluster join(const std::string& url) { return nats::cluster{options_for(url), fleeting_rule(), resting_rule()}; }

void await_even_shares(const nats::cluster& desk, const std::vector<std::string>& names) {
    const std::size_t share = partitions / names.size();
    const auto has_its_share = [&](const std::string& name) {
        return std::cmp_equal(std::ranges::count(desk.status(), name, &nats::partition_status::owner), share);
    };
    if (!local::eventually([&] { return std::ranges::all_of(names, has_its_share); }))
        throw std::runtime_error{"the workers did not share out the partitions"};
    fmt::print("{} have {} partitions each\n", fmt::join(names, ", "), share);
}

std::vector<Message> read_messages(record::source file) {
    std::vector<Message> messages;
    auto rows = lobster::read(std::move(file));
    for (const std::string& skipped : rows.preamble()) fmt::print(stderr, "not a row, so skipped: {}\n", skipped);
    for (const Message& each : rows) messages.push_back(each);
    return messages;
}

void run(const std::vector<Message>& messages) {
    const local::Servers server;
    const std::string url = server.urls().front();
    const nats::cluster desk = join(url);

    std::deque<local::Process> workers;
    std::vector<std::string> names{"ann", "bob", "eve"};
    for (const std::string& name : names)
        workers.emplace_back(std::vector<std::string>{local::this_program(), "--worker", url, name});
    await_even_shares(desk, names);

    nats::publisher feed{desk};
    const std::span<const Message> all{messages};
    feed.push(all.first(all.size() / 2));
    feed.flush();
    fmt::print("{} of {} events are published, and {} is killed\n", feed.position(), all.size(), names.back());
    workers.pop_back();
    names.pop_back();
    feed.push(all.subspan(all.size() / 2));
    feed.finish();

    await_even_shares(desk, names);
    if (!desk.wait_until_idle(1h)) throw std::runtime_error{"the workers did not catch up"};
    const std::vector<std::string> matches = nats::reader{options_for(url)}.rest();
    if (!matches.empty())
        fmt::print("one of the {} matches in the stream:\n{}\n", matches.size(), std::ranges::min(matches));
    fmt::print("\n");
    for (const char* name : {"fleeting", "resting"}) {
        const std::string member = fmt::format(R"("rule":"{}")", name);
        fmt::print("{}: {}\n", name,
                   std::ranges::count_if(matches, [&](const auto& line) { return line.find(member) != line.npos; }));
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() == 3 && arguments[0] == "--worker") {
        nats::run_worker(join(arguments[1]), {},
                         {.name = arguments[2], .lease = 1s, .save_every = 200ms, .notify = [](const auto&) {}});
    } else if (arguments.size() <= 1) {
        run(read_messages(arguments.empty() ? record::source::text(lobster::sample(), "sample")
                                            : record::source{arguments[0]}));
    } else {
        throw std::invalid_argument{"usage: cluster [FILE]"};
    }
} catch (const std::exception& problem) {
    fmt::print(stderr, "{}\n", problem.what());
    return 1;
}
