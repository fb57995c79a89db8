// Agents in snapshots. Those that wait for patterns are in patterns.cpp.
#include "snapshots.hpp"

#include <memory>
#include <random>

#include "desk.hpp"
#include "engine/muting.hpp"

namespace desk {
namespace {

using snapshots::names;

struct Saved : World {
    decltype(std::declval<World>().kind()) own;
    engine<decltype(own)> detector{own};

    explicit Saved(const char* name = "desk") : own(kind(name)) {
        detector.on_error([this](const error& problem) { log.note(problem.what()); });
    }

    // As format-1.snapshot has it.
    void start_three() {
        detector.push(Job{support::at(1), 1, Plan::call});
        detector.push(Job{support::at(2), 2, Plan::approve_briefly});
        detector.push(Job{support::at(2), 3, Plan::approve, 30});
        detector.push(tickets.at(0).answer({5}, support::at(3)));
    }
};

TEST_CASE("agents that are saved and restored after every input do what unbroken ones do") {
    Saved unbroken;
    Saved used;
    auto fresh = std::make_unique<Saved>();
    std::mt19937 dice{2};
    const auto below = [&](std::size_t bound) { return static_cast<int>(dice() % bound); };
    std::string all;
    for (int turn = 0; turn < 500; ++turn) {
        const auto push = [&](const auto& event) {
            for (Saved* each : {&unbroken, &used, fresh.get()}) each->detector.push(event);
        };
        const timestamp now = support::at(turn / 3);
        const std::vector<Ticket>& out = unbroken.tickets;
        if (const int choice = below(8); choice < 3 || out.empty()) {
            push(Job{now, below(8), static_cast<Plan>(below(3)), 1 + below(15)});
        } else if (choice == 3) {
            push(Approval{now, below(8), below(4) - 1});
        } else {
            const auto back = static_cast<std::size_t>(below(std::min<std::size_t>(out.size(), 6)));
            push(out[out.size() - 1 - back].answer({turn}, now));
        }
        const std::string expected = unbroken.log.take();
        all += expected;
        REQUIRE(used.log.take() == expected);
        REQUIRE(fresh->log.take() == expected);

        const durable::snapshot saved = durable::save(fresh->detector);
        durable::restore((fresh = std::make_unique<Saved>())->detector, saved);
        durable::restore(used.detector, saved);
        REQUIRE(fresh->detector.next_deadline() == unbroken.detector.next_deadline());
    }
    for (const char* const way : {"/-1", "undone", "unapproved", "deadline"}) CHECK(all.find(way) != std::string::npos);
}

TEST_CASE_FIXTURE(Saved, "agents keep their tickets and deadlines in a stored snapshot, and through a refused one") {
    start_three();
    const Ticket out = tickets.at(1);
    const auto check_the_ends = [&](Saved& of) {
        of.detector.push(out.answer({6}, support::at(4)));
        of.detector.advance_to(support::at(50));
        CHECK(of.log.take() == "1:1/5/6@4 2:unapproved@7 3:deadline in Approving@32");
    };

    Saved renamed{"later"};
    CHECK(durable::restore(renamed.detector, snapshots::stored("agent"), {.renamed = {{"desk", "later"}}}).kept ==
          names{"later"});
    check_the_ends(renamed);

    Saved other;
    other.detector.push(Job{support::at(90), 1, Plan::approve});
    snapshots::restore_in_vain(detector, other.detector);
    check_the_ends(*this);
}

TEST_CASE_FIXTURE(Desk, "no service is called while old inputs warm a rule up") {
    quick = [&](int) { return log.note("quick"), 0; };
    detector.add(support::muting{});
    detector.push(Job{support::at(1), 1, Plan::call, 5});
    detector.advance_to(support::at(6));
    CHECK(agents.state_of<Undoing>(1) != nullptr);
    CHECK(tickets.empty());
    CHECK(log.take().empty());
}

namespace later {

struct Noting {};
struct Approving {
    std::chrono::seconds patience;
};

// It has lost three states and gained one.
struct Machine {
    using next = states<Noting, Approving>::ending_in<std::string>;

    int approvals = 0;

    void persist(auto& archive) { archive(approvals); }

    static next enter(Job&, Noting) { return go_to(Approving{1h}); }
    static auto enter(Job&, Approving) { return wait_at<Approval>(); }
    next resume(Job& job, Approving state, const Approval&) {
        return finish(fmt::format("{} after {} as number {}", job.patience, state.patience.count(), ++approvals));
    }
};

}  // namespace later

TEST_CASE_FIXTURE(Saved, "states are matched by name, and one that an agent is in must still be there") {
    start_three();
    const auto changed = agent<Job>("desk", later::Machine{}).per(job_id).deadline(1h).then([&](const auto& end) {
        log.note(end.result());
    });
    engine upgraded{changed};
    CHECK(support::mentions(snapshots::refusal_of(upgraded, durable::save(detector)),
                            "agent 1 is in the state Calling, which is no longer there"));
    CHECK(upgraded[changed].size() == 0);

    detector.push(tickets.at(1).answer({6}, support::at(4)));
    durable::restore(upgraded, durable::save(detector));
    upgraded.push(Approval{support::at(5), 2});
    engine again{changed};
    durable::restore(again, durable::save(upgraded));
    again.push(Approval{support::at(5), 3});
    CHECK(log.take() == "1:1/5/6@4 100 after 5 as number 1 30 after 9223372036854775807 as number 2");
}

}  // namespace
}  // namespace desk
