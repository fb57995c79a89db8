// Workers and servers that die, pause and come back.
#include <atomic>
#include <barrier>
#include <map>

#include "../../src/nats/lease.hpp"
#include "../../src/nats/outlet.hpp"
#include "../../src/nats/site.hpp"
#include "desk.hpp"

namespace desk {
namespace {

nats::cluster_options on_three(std::vector<std::string> servers) {
    return {.servers = std::move(servers), .name = "three", .partitions = 4, .patience = 2min};
}

// This program again, as a process that can be paused and killed.
TEST_CASE("worker" * doctest::skip()) {
    const auto variable = [](const char* name) { return std::string{std::getenv(name)}; };
    const nats::cluster spread = join(on_three({variable("URL0"), variable("URL1"), variable("URL2")}));
    nats::run_worker(spread, {}, brisk(variable("NAME"), 500ms));
}

std::vector<std::string> worker_command(const std::string& name, const std::vector<std::string>& urls) {
    return {
        "env",       "NAME=" + name, "URL0=" + urls[0],   "URL1=" + urls[1], "URL2=" + urls[2], local::this_program(),
        "--no-skip", "--no-intro",   "--test-case=worker"};
}

std::size_t leader_of(const char* stream, const nats::cluster& spread) {
    std::optional<std::uint64_t> leader;
    REQUIRE(eventually([&] {
        jsStreamInfo* found = nullptr;
        js_GetStreamInfo(&found, spread.shared()->link.context(), stream, nullptr, nullptr);
        const nats::detail::owned<jsStreamInfo, jsStreamInfo_Destroy> info{found};
        if (info && info->Cluster->Leader != nullptr)
            leader = nats::detail::parse_number<std::uint64_t>(info->Cluster->Leader);
        return leader.has_value();
    }));
    return *leader;
}

// The refusals also stay in the servers' logs, which they have to replay when they restart.
void check_that_one_of_two_writers_wins(const nats::cluster& spread, const nats::detail::address& where,
                                        nats::detail::company others, const std::string& payload) {
    const nats::detail::jetstream server{spread.shared()->link};
    constexpr int rounds = 30;
    std::atomic<int> wins = 0;
    std::barrier together{2};
    const auto compete = [&] {
        nats::detail::fenced_subject contested{where, others};
        for (int round = 0; round < rounds; ++round) {
            contested.read(server);
            together.arrive_and_wait();
            wins += contested.append(server, payload) ? 1 : 0;
            together.arrive_and_wait();
        }
    };
    std::thread rival{compete};
    compete();
    rival.join();
    CHECK(wins == rounds);
}

TEST_CASE("on three servers, the matches are those of one engine whatever fails") {
    local::Servers servers{3};
    const auto options = on_three(servers.urls());
    const nats::cluster spread = join(options);
    const nats::detail::names& naming = spread.shared()->naming;
    check_that_one_of_two_writers_wins(spread, naming.lease(0), nats::detail::company::alone,
                                       nats::detail::encoded(nats::detail::lease_record{}));
    check_that_one_of_two_writers_wins(spread, naming.out(nats::output::notices, "0"), nats::detail::company::shared,
                                       {});

    std::map<std::string, local::Process> workers;
    const auto hire = [&](const std::string& name) {
        workers.try_emplace(name, worker_command(name, options.servers));
    };
    const auto all_have_a_share = [&] {
        return std::ranges::all_of(workers, [&](const auto& each) { return partitions_of(each.first, spread) != 0; });
    };

    const std::vector<Event> events = flow(4'400, 21);
    OneEngine one;
    std::optional<nats::publisher> feed{spread};
    const auto publish = [&] {
        const auto next = std::span{events}.subspan(feed->position(), 400);
        feed->push(next);
        one.push(next);
    };
    const auto publish_and_check = [&](const std::string& after) {
        INFO("after ", after);
        publish();
        feed->flush();
        one.check(spread, options);
    };

    for (const char* name : {"ann", "bob", "eve"}) hire(name);
    REQUIRE(eventually(all_have_a_share));
    publish();
    feed->flush();
    workers.erase("ann");
    publish_and_check("a worker is killed");

    REQUIRE(eventually(all_have_a_share));
    publish();
    feed->flush();
    workers.at("bob").signal(SIGSTOP);
    publish_and_check("a worker is paused");
    REQUIRE(eventually([&] { return partitions_of("bob", spread) == 0; }));
    workers.at("bob").signal(SIGCONT);
    publish_and_check("it resumes");

    hire("joe");
    publish();
    REQUIRE(eventually(all_have_a_share));
    publish_and_check("a worker is added");

    const std::size_t leader = leader_of("three_matches", spread);
    publish();
    servers.kill(leader);
    publish_and_check("the leading server is killed");

    publish();
    feed.reset();
    for (auto& [name, process] : workers) CHECK(!process.status());
    workers.clear();
    for (std::size_t i = 0; i < 3; ++i) servers.kill(i);
    for (std::size_t i = 0; i < 3; ++i) servers.start(i);
    for (const char* name : {"ann", "bob"}) hire(name);
    feed.emplace(spread);
    CHECK(feed->position() == 4'000);
    publish_and_check("everything is restarted");
}

TEST_CASE("the server refuses a replaced owner, and its successor repeats nothing, with no duplicate window") {
    using nats::detail::fenced_off;
    using nats::detail::outlet;
    const auto options = on_shared_server("fenced");
    const nats::cluster spread = join(options);
    const nats::detail::jetstream server{spread.shared()->link};
    const nats::detail::address where = spread.shared()->naming.out(nats::output::matches, "0");
    const auto config =
        R"({"name":"fenced_matches","subjects":["vigil.fenced.matches.*"],"duplicate_window":100000000})";
    REQUIRE(server.ask_until_answered({"$JS.API.STREAM.UPDATE.fenced_matches", config, {}}, "update").problem.empty());

    outlet paused{server, where, 1, 1};
    paused.shut_out_others();
    paused.add(0, 1, "one");
    paused.flush();
    paused.add(0, 2, "two");

    outlet successor{server, where, 3, 1};
    successor.shut_out_others();
    const nats::detail::message probe{"vigil.fenced.matches.1", {}, {{"Nats-Msg-Id", "probe"}}};
    server.ask_until_answered(probe, "probe");
    REQUIRE(eventually([&] { return !server.ask_until_answered(probe, "probe").is_duplicate; }));

    CHECK_THROWS_AS(paused.flush(), fenced_off);
    CHECK_THROWS_AS(outlet(server, where, 2, 1).shut_out_others(), fenced_off);
    CHECK(!successor.add(0, 1, "one"));
    CHECK(successor.add(0, 2, "two"));
    successor.flush();
    CHECK(nats::reader{options}.rest() == std::vector<std::string>{"one", "two"});

    const nats::detail::message replayed{where.subject, "one\n", {{"Nats-Msg-Id", where.subject + "@1"}}};
    CHECK(!server.ask_until_answered(replayed, "replay").is_duplicate);
    CHECK(nats::reader{options}.rest() == std::vector<std::string>{"one", "two"});

    REQUIRE(server.remove_before(where.stream, 3));
    nats::reader behind{options, nats::output::matches, 1};
    CHECK(mentions(refusal(nats::failure::server, [&] { static_cast<void>(behind.rest()); }), "messages 2 to 2 of"));
    CHECK(behind.rest().at(0) == "two");
}

TEST_CASE("a worker outlasts an outage that is longer than its patience") {
    local::Servers server;
    const nats::cluster_options options{.servers = server.urls(), .partitions = 1};
    const nats::cluster spread = join(options);
    auto impatient = options;
    impatient.patience = 1s;
    std::optional<nats::cluster> hasty;
    REQUIRE(eventually([&] { return vigil::detail::quietly([&] { hasty = join(impatient); }), hasty.has_value(); }));

    std::atomic<bool> has_given_up = false;
    auto watched = brisk("ann", 1h);
    watched.notify = [&](const std::string& news) {
        has_given_up = has_given_up || mentions(news, "dropped partition 0");
    };
    const Worker ann{*hasty, watched};

    const std::vector<Event> events = flow(1'000, 22);
    OneEngine one;
    nats::publisher feed{spread};
    feed.push(std::span{events}.first(500));
    feed.flush();
    REQUIRE(spread.wait_until_idle(2min));

    server.kill(0);
    feed.push(std::span{events}.last(500));
    REQUIRE(eventually([&] { return has_given_up.load(); }));
    server.start(0);
    feed.flush();
    one.push(events);
    one.check(spread, options);
    CHECK(spread.status().at(0).epoch > 1);
}

}  // namespace
}  // namespace desk
