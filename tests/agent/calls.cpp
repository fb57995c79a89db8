// Calls, waypoints, deadlines, errors, and the handle.
#include "desk.hpp"

namespace desk {

using support::at;

TEST_CASE_FIXTURE(Desk, "a call goes on when all have replied, in any order") {
    detector.push(Job{at(0), 7});
    REQUIRE(tickets.size() == 2);
    answer(1, 22, 1);
    CHECK(log.take().empty());
    answer(0, 11, 2);
    CHECK(log.take() == "7:7/11/22@2");
    CHECK(errors.empty());
    CHECK(agents.size() == 0);
    CHECK(!detector.next_deadline());
}

TEST_CASE_FIXTURE(Desk, "a call that times out goes on with the replies that came") {
    detector.push(Job{at(0), 7});
    answer(1, 22, 9);
    CHECK(detector.next_deadline() == at(10));
    answer(0, 11, 10);
    CHECK(log.take() == "7:7/-1/22@10");
    CHECK(had_only(error_kind::unexpected, "agent 7 has ended"));
}

TEST_CASE_FIXTURE(Desk, "a doubled reply is reported, and the first one stands") {
    detector.push(Job{at(0), 7});
    answer(0, 11, 1);
    answer(0, 99, 2);
    CHECK(had_only(error_kind::unexpected, "agent 7 is not waiting"));
    answer(1, 22, 3);
    CHECK(log.take() == "7:7/11/22@3");
}

TEST_CASE_FIXTURE(Desk, "an id that is used again does not get its predecessor's replies") {
    detector.push(Job{at(0), 7});
    SUBCASE("even at the same instant") {
        answer(0, 1, 0);
        answer(1, 2, 0);
        detector.push(Job{at(0), 7});
    }
    SUBCASE("even in a kind that replaced the first") {
        detector.replace(kind());
        detector[kind()].start({.id = 7});
    }
    log.take();
    answer(0, 98, 1);
    answer(1, 99, 1);
    CHECK(errors.size() == 2);
    answer(2, 11, 2);
    answer(3, 22, 2);
    CHECK(log.take() == "7:7/11/22@2");
}

TEST_CASE_FIXTURE(Desk, "two kinds that share types keep their replies apart") {
    detector.add(kind("other"));
    detector.push(Job{at(0), 7});
    REQUIRE(tickets.size() == 4);
    answer(2, 11, 1);
    agents.reply(tickets[3], {22});
    CHECK(log.take() == "7:7/11/22@1");
    CHECK(agents.contains(7));
    CHECK(errors.empty());

    agents.start({.id = 8});
    CHECK(had_only(error_kind::refused, "another kind"));
    detector.remove("other");
    agents.start({.id = 8});
    CHECK(agents.size() == 2);
}

TEST_CASE_FIXTURE(Desk, "a waypoint takes the event with the agent's id, once") {
    detector.push(Job{at(0), 1, Plan::approve});
    detector.push(Job{at(0), 2, Plan::approve});
    detector.push(Job{at(0), 3});
    detector.push(Approval{at(1), 2, 5});
    agents.resume(Approval{.id = 1, .v = 6});
    CHECK(log.take() == "2:5@1 1:6@1");
    CHECK(errors.empty());

    detector.push(Approval{at(2), 2, 5});
    CHECK(had_only(error_kind::unexpected, "agent 2 has ended"));
    detector.push(Approval{at(2), 3, 5});
    CHECK(had_only(error_kind::unexpected, "agent 3 is not waiting"));
    CHECK(agents.state_of<Calling>(3) != nullptr);
}

TEST_CASE_FIXTURE(Desk, "time-outs and deadlines come in order of time, and then of age") {
    detector.push(Job{at(0), 3, Plan::approve, 6});
    detector.push(Job{at(0), 4, Plan::approve, 2000});
    detector.push(Job{at(1), 2, Plan::approve_briefly});
    detector.push(Job{at(1), 1, Plan::approve_briefly, 5});
    detector.push(Job{at(2), 5, Plan::approve, 1});
    detector.push(Job{at(2), 6, Plan::call, 0});
    detector.advance_to(at(5000));
    CHECK(log.take() ==
          "6:deadline in Deciding@2 5:deadline in Approving@3 3:deadline in Approving@6 2:unapproved@6 "
          "1:deadline in Approving@6 4:unapproved@1000");
    CHECK(tickets.empty());
}

TEST_CASE_FIXTURE(Desk, "an agent cleans up after its deadline, for as long as its grace lasts") {
    detector.push(Job{at(0), 7, Plan::call, 3});
    detector.advance_to(at(3));
    CHECK(log.take() == "undo");
    answer(0, 11, 4);
    CHECK(had_only(error_kind::unexpected, "is not waiting"));
    SUBCASE("the clean-up ends") {
        answer(2, 0, 22);
        CHECK(log.take() == "7:undone@22");
    }
    SUBCASE("it does not") {
        detector.advance_to(at(100));
        CHECK(log.take() == "7:deadline in Undoing@23");
    }
}

TEST_CASE_FIXTURE(Desk, "a step that throws ends its agent alone") {
    detector.push(Job{at(0), 1, Plan::throw_on_resume});
    detector.push(Job{at(0), 2, Plan::throw_on_enter});
    REQUIRE(errors.size() == 1);
    CHECK_THROWS_AS(std::rethrow_exception(errors[0].thrown()), std::runtime_error);
    CHECK(had_only(error_kind::callback_threw, "a step of agent 2 threw: bad step"));
    detector.push(Approval{at(1), 1});
    CHECK(had_only(error_kind::callback_threw, "agent 1"));
    CHECK(log.take() == "2:error in Deciding@0 1:error in Approving@1");
    CHECK(agents.size() == 0);
}

TEST_CASE_FIXTURE(Desk, "a request whose service or hook throws is not waited for") {
    quick = [](int) -> int { throw std::runtime_error{"down"}; };
    on_answer = [](int v) {
        if (v == 11) throw std::runtime_error{"garbled"};
    };
    detector.push(Job{at(0), 7});
    CHECK(had_only(error_kind::callback_threw, "down"));
    answer(1, 22, 1);
    answer(0, 11, 2);
    CHECK(had_only(error_kind::callback_threw, "garbled"));
    CHECK(log.take() == "7:-1/-1/22@2");
}

TEST_CASE("with no handler an error leaves push once the agent has ended") {
    World world;
    world.on_end = [](int) { throw std::runtime_error{"bad callback"}; };
    Engine detector{world.kind()};
    CHECK(support::error_from([&] { detector.push(Job{at(0), 7, Plan::give_up}); }).rule() == "desk");
    CHECK(world.log.take() == "7:no@0");
    CHECK(detector.pending_attempts() == 0);
}

TEST_CASE_FIXTURE(Desk, "steps that loop at one instant are cut") {
    detector.push(Job{at(0), 1, Plan::loop});
    CHECK(had_only(error_kind::chain_limit, "stopped in Deciding"));
    detector.push(Job{at(0), 2, Plan::poll});
    CHECK(had_only(error_kind::chain_limit, "stopped in Approving"));
    CHECK(log.take() == "1:error in Deciding@0 2:error in Approving@0");
}

TEST_CASE_FIXTURE(Desk, "a start that cannot be taken changes nothing") {
    agents.start({.id = 7});
    CHECK(had_only(error_kind::refused, "no time yet"));
    detector.replace(kind().limit(1));
    detector.push(Job{at(0), 7, Plan::approve});
    detector.push(Job{at(0), 7, Plan::give_up});
    CHECK(had_only(error_kind::refused, "still running"));
    detector.push(Job{at(0), 8, Plan::give_up});
    CHECK(had_only(error_kind::attempt_limit, "limit of 1 agents"));
    CHECK(detector[kind()].data_of(7)->plan == Plan::approve);
    CHECK(log.take().empty());

    CHECK(support::mentions(support::error_from([&] { return kind().grace(0s); }), "positive"));
    CHECK(support::mentions(support::error_from([] { return agent<Job>("d", Machine{}).deadline(-1s); }), "positive"));
}

TEST_CASE_FIXTURE(Desk, "callbacks may call the handle, and are heard once the event is finished") {
    on_ticket = [&](const Ticket& given) { agents.reply(given, {static_cast<int>(tickets.size())}); };
    on_end = [&](int id) {
        if (tickets.size() < 4) agents.start({.id = id});
    };
    detector.push(Job{at(0), 7});
    CHECK(log.take() == "7:7/1/2@0 7:7/3/4@0");
    CHECK(errors.empty());
}

TEST_CASE_FIXTURE(Desk, "a kind that is removed by a callback falls silent at once") {
    on_end = [&](int) { detector.remove("desk"); };
    detector.push(Job{at(0), 1});
    detector.push(Job{at(0), 2});
    detector.advance_to(at(100));
    CHECK(log.take() == "1:1/-1/-1@10");
    CHECK(errors.empty());
}

TEST_CASE_FIXTURE(Desk, "the engine and the handle say where agents stand") {
    detector.push(Job{at(0), 9, Plan::approve});
    detector.push(Job{at(1), 3});
    CHECK(agents.data_of(4) == nullptr);
    CHECK(agents.state_of<Calling>(9) == nullptr);
    CHECK(detector.statistics().at(0).pending_attempts == 2);
    for (const pending_attempt& each : detector.progress())
        log.note(fmt::format("{}:{}@{}", each.key, each.waiting_for, support::seconds_of(*each.deadline)));
    CHECK(log.take() == "9:Approving@100 3:Calling@11");
}

TEST_CASE_FIXTURE(Desk, "memory does not grow with the agents that have ended") {
    const auto bytes_after = [&](int first, int last) {
        for (int id = first; id < last; ++id) detector.push(Job{at(id), id, Plan::approve_briefly, 1 + id % 9});
        return detector.statistics().at(0).bytes;
    };
    const std::size_t warm = bytes_after(0, 100);
    CHECK(bytes_after(100, 3000) == warm);
}

}  // namespace desk
