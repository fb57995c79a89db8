// Agents beside rules, in recordings, and in the test kit.
#include <algorithm>
#include <filesystem>
#include <map>
#include <random>
#include <vigil/record/journal.hpp>
#include <vigil/testing.hpp>

#include "desk.hpp"

namespace desk {

TEST_CASE_FIXTURE(Desk, "a rule starts and continues agents with what it emits") {
    using Command = std::variant<Job, Approval>;
    detector.add(rule("commands", support::a).global().emit([](const auto& m) -> Command {
        const support::A& given = m[support::a];
        return given.v == 0 ? Command{Job{.id = given.key, .plan = Plan::approve}} : Approval{{}, given.key, given.v};
    }));
    detector.push(support::A{support::at(1), 7, 0});
    detector.push(support::A{support::at(2), 7, 5});
    CHECK(log.take() == "7:5@2");
}

// Ids are reused, and replies come late, twice or never.
TEST_CASE("each start has one end, and a journal of the run replays it exactly") {
    const std::filesystem::path file = std::filesystem::path{VIGIL_SCRATCH_DIR} / "agents.journal";
    Desk live;
    std::map<int, int> running;
    live.on_end = [&](int id) { CHECK(running[id]-- == 1); };
    {
        record::journal_writer<Job, Approval, Reply> recording{file};
        const auto push = [&](const auto& event) {
            recording.push(event);
            live.detector.push(event);
        };
        std::mt19937 dice{1};
        const auto below = [&](std::size_t bound) { return static_cast<int>(dice() % bound); };
        for (int turn = 0; turn < 3000; ++turn) {
            const timestamp now = support::at(turn / 8);
            live.detector.advance_to(now);
            const int id = below(12);
            if (!live.agents.contains(id)) {
                ++running[id];
                push(Job{now, id, static_cast<Plan>(below(3)), 1 + below(15)});
            } else if (below(6) == 0 || live.tickets.empty()) {
                push(Approval{now, id, below(4) - 1});
            } else {
                const auto back = static_cast<std::size_t>(below(std::min<std::size_t>(live.tickets.size(), 8)));
                push(live.tickets[live.tickets.size() - 1 - back].answer({turn}, now));
            }
        }
        recording.advance_to(support::at(1000));
        live.detector.advance_to(support::at(1000));
    }
    CHECK(std::ranges::all_of(running, [](const auto& each) { return each.second == 0; }));

    Desk again;
    record::feed(again.detector, record::read_journal<Job, Approval, Reply>(file));
    const std::string ends = live.log.take();
    for (const char* const way : {"/-1", "undone", "unapproved", "deadline"})
        CHECK(ends.find(way) != std::string::npos);
    CHECK(again.log.take() == ends);
    CHECK(again.errors.size() == live.errors.size());
}

struct Asked {
    Ticket ticket;
    int v;
};

// The slow service is played by a rule, which answers after four seconds.
auto simulated(std::chrono::seconds call_time) {
    return agent<Job>("desk", Machine{call_time})
        .per(job_id)
        .deadline(1min)
        .service([](Quick request) { return request.v; })
        .service([](Undo) {})
        .service(emitting([](Slow request, Ticket given) { return Asked{given, request.v}; }));
}

TEST_CASE("the test kit shows each end as a match") {
    using namespace vigil::testing;
    static constexpr auto asked = event<Asked, "asked">;
    const auto venue = rule("venue", sequence(asked, after(4s))).global().emit([](const auto& m) {
        return m[asked].ticket.answer({10 * m[asked].v}, m.time());
    });
    const timeline events{testing::at(1s, Job{.id = 1}), testing::at(2s, Job{.id = 2, .plan = Plan::give_up}),
                          testing::at(3s, Job{.id = 3, .plan = Plan::approve}), until(9s)};

    const auto result = run(events, simulated(10s), venue).of_rule("desk");
    CHECK(result.for_key(1).matched_at(5s));
    CHECK(result.for_key(3).never_matched());
    CHECK(result.for_key(3).why_not().find("state = Approving") != std::string::npos);
    REQUIRE(result.alerts().size() == 2);
    CHECK(result.alerts()[0].text ==
          "desk failed (gave up) at 1970-01-01T00:00:02.000000000Z for 2: data={time=1970-01-01T00:00:02.000000000Z, "
          "id=2, plan=5, patience=100} state=Deciding error=no");
    CHECK(result.alerts()[1].text.ends_with("result=1/10/20"));
    CHECK(result.alerts()[1].opened == support::at(1));

    const auto table = backtest(events, simulated, axis{"call time", {2s, 30s}});
    CHECK(table.rows[0].alerts.size() == 2);
    CHECK(table.rows[1].alerts.size() == 1);
}

}  // namespace desk
