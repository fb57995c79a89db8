// Shards, a scenario and a sequencer, each with a durable engine.
#include <vigil/live/sequencer.hpp>
#include <vigil/live/shards.hpp>
#include <vigil/scenario.hpp>

#include "desk.hpp"

namespace recovery {
namespace {

TEST_CASE_FIXTURE(real_site, "shards recover, into any number of them, with the ids of one engine") {
    std::vector<input> script = script_of(5, 120);
    std::erase_if(script, [](const input& each) { return each.what == input::kind::by_hand; });
    listener plain;
    any_detector alone{unacked(plain)};
    for (const input& each : script) give(each, alone, alone);

    for (const std::size_t shards : {2U, 3U, 1U}) {
        host process{path, {.commit_every = std::nullopt}};
        live::sharded_engine detector{{.shards = shards, .batch = 8}, unacked(process.ear)};
        safe_engine safe{process.home, detector, durable::named("total", process.ear.total)};
        const std::size_t start = safe.acknowledged().number;
        for (std::size_t next = start; next < std::min(script.size(), start + 50); ++next) {
            // A later call throws what a callback threw for an event that was only gathered.
            detail::quietly([&] { give(script[next], safe, safe, durable::resume_at{next + 1}); });
            if (next == start + 20) detail::quietly([&] { safe.take_snapshot(); });
            if (next == start + 44 || next + 1 == script.size()) detail::quietly([&] { safe.commit(); });
        }
    }
    REQUIRE_GT(plain.heard.size(), 10);
    CHECK_EQ(text_of(path / "alerts.jsonl"), fmt::format("{}\n", fmt::join(plain.heard, "\n")));
}

TEST_CASE_FIXTURE(site, "a rule warms up on shards") {
    options.reach = 1h;
    reboot().start(any_detector{}).push(std::vector<Order>{{timestamp{1s}, 1}, {timestamp{8s}, 2}, {timestamp{9s}, 3}});
    process->safe->close();

    options.warm_up = {"unacked"};
    host& next = reboot();
    live::sharded_engine detector{{.shards = 2}, unacked(next.ear)};
    safe_engine safe{next.home, detector};
    CHECK_EQ(detector.pending_attempts(), 2);
    CHECK_EQ(next.ear.total, 0);
}

TEST_CASE_FIXTURE(site, "an instance that is created by hand survives, and its matches name it") {
    const auto desks = scenario<Limit>("desks", [this](const Limit& p) { return unacked(process->ear, p.most * 1s); });
    const auto live_for = [&](const auto& work) {
        host& next = reboot();
        engine detector{desks};
        safe_engine safe{next.home, detector};
        work(safe, detector[desks]);
        safe.commit();
    };
    live_for([](safe_engine& safe, const auto& desk) {
        safe.push(Order{timestamp{1s}, 1});
        desk.create("ann", {5});
        safe.push(Order{timestamp{2s}, 2});
    });
    live_for([](safe_engine& safe, const auto&) { safe.advance_to(timestamp{60s}); });
    CHECK_EQ(std::ranges::count(alerts(), '\n'), 1);
    CHECK_NE(alerts().find(R"("instance":"ann","rule":"unacked","time":"1970-01-01T00:00:07)"), std::string::npos);

    SUBCASE("and a new scenario warms up in the instances that it starts with") {
        options.reach = 1h;
        live_for([](safe_engine& safe, const auto&) {
            safe.push(Order{timestamp{61s}, 3});
            safe.take_snapshot();
        });
        options.warm_up = {"others"};
        auto others = desks.with_instance("bob", {5});
        others.name = "others";
        engine detector{others};
        const safe_engine safe{reboot().home, detector};
        CHECK_EQ(detector.pending_attempts(), 1);
    }
}

TEST_CASE_FIXTURE(site,
                  "a sequencer that is committed as the source's position loses none of the events that it holds") {
    const std::vector<Order> feed{{timestamp{10s}, 1}, {timestamp{12s}, 2}, {timestamp{11s}, 3}, {timestamp{14s}, 4},
                                  {timestamp{13s}, 5}, {timestamp{20s}, 6}, {timestamp{40s}, 7}};
    for (std::size_t end = 1; end <= feed.size(); ++end) {
        host& next = reboot();
        safe_engine& safe = next.start(any_detector{unacked(next.ear)});
        const live::manual_clock clock{timestamp{10s}};
        live::sequencer<Order> feeds{safe, {.max_leap = 1h, .clock = &clock}};
        const durable::source_position done = safe.acknowledged();
        if (!done.text.empty()) durable::restore(feeds, durable::snapshot::from_bytes(done.text));

        auto source = feeds.add_source({.name = "orders", .disorder = 3s});
        source.push(feed.at(done.number));
        feeds.poll();
        if (end == 3) CHECK_EQ(safe.acknowledged().events, 0);
        if (end == feed.size()) feeds.finish();
        safe.skip_to(durable::resume_at{end, durable::save(feeds).bytes()});
        safe.commit();
    }
    CHECK_EQ(process->safe->acknowledged().events, feed.size());
    CHECK_EQ(std::ranges::count(alerts(), '\n'), 6);
}

}  // namespace
}  // namespace recovery
