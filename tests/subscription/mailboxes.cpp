#include <algorithm>

#include "allocations.hpp"
#include "support.hpp"

using namespace shop;

TEST_CASE_FIXTURE(Desk, "a mailbox outlasts its lease for a while, and its last notice comes last") {
    const auto read = desk.subscribe(all_events(), 5s, mailbox{});
    const auto unread = desk.subscribe(all_events(), 5s, mailbox{});
    for (int i = 1; i <= 7; ++i) detector.push(Ack{{at(i), i}});
    CHECK(desk.status(read).waiting == 5);
    CHECK(desk.pull(read, 2).size() == 2);
    CHECK(drain(read) == "A3 A4 A5 expired@6");
    CHECK(drain(read).empty());
    detector.advance_to(at(6) + 1h);
    CHECK_SAYS(refusal([&] { drain(unread); }), "subscription 2 is unknown");
    CHECK_SAYS(refusal([&] { drain(desk.subscribe(all_events(), 5s, noting())); }), "has a callback");
    CHECK_SAYS(refusal([&] { desk.subscribe(all_events(), 5s, mailbox{0}); }), "a mailbox holds from 1");
}

TEST_CASE_FIXTURE(Desk, "a full mailbox is never silent") {
    std::vector<subscription_id> ids;
    for (const when_full policy : {when_full::error, when_full::drop_newest, when_full::drop_least, when_full::end})
        ids.push_back(desk.subscribe(all_events(), forever, mailbox{2, policy}));
    const auto push = [&](int id) { return refusal([&] { detector.push(Ack{{at(id), id}}); }, error_kind::overflow); };
    for (const int id : {1, 2}) CHECK(push(id) == "no error");
    CHECK_SAYS(push(3), "the mailbox of subscription 1 is full with 2 notices");
    CHECK(push(4) == "no error");
    CHECK(desk.status(ids[0]).lost == 2);
    CHECK(word_for(*desk.pull(ids[0])) == "lost2");
    CHECK_SAYS(push(5), "is full");
    CHECK(drain(ids[0]) == "lost1 A1 A2");
    CHECK(drain(ids[1]) == "lost3 A1 A2");
    CHECK(drain(ids[2]) == "lost3 A4 A5");
    CHECK(drain(ids[3]) == "lost1 A1 A2 ended@3");
}

TEST_CASE_FIXTURE(Desk, "notices are pulled best first") {
    detector.add(published({.topic = "x/y", .priority = 4}));
    const std::vector<std::pair<std::vector<rank_criterion>, std::string>> cases{
        {{}, "O1 O2* I3 A2* A2* acked:2 I4 A5"},
        {{by_priority()}, "A5 I4 acked:2 I3 A2* A2* O1 O2*"},
        {{by_priority().reversed()}, "A2* A2* I3 acked:2 I4 A5 O1 O2*"},
        {{by_type({"acked", "Iceberg", "Order"})}, "acked:2 I3 I4 O1 O2* A2* A2* A5"},
        {{by_type_depth()}, "acked:2 O1 O2* A2* A2* A5 I3 I4"},
        {{by_topic_depth()}, "O2* acked:2 O1 I3 A2* A2* I4 A5"},
        {{by_content(where("topic", "contains", "b/c") || where("id", "==", 5))}, "O1 A5 O2* I3 A2* A2* acked:2 I4"},
        {{by_rarity()}, "acked:2 O1 O2* I3 I4 A2* A2* A5"},
        {{by_match()}, "O2* A2* A2* acked:2 O1 I3 I4 A5"},
        {{by_match().reversed(), by_rarity(), by_priority("id")}, "I4 I3 O1 A5 acked:2 O2* A2* A2*"},
    };
    for (const auto& each : cases) desk.subscribe(everything(), forever, mailbox{.ranking = each.first});
    detector.push(Order{{at(0), 1}, "a/b/c"});
    detector.push(Order{{at(0), 2}, "a"});
    detector.push(Iceberg{{{at(0), 3}}, 3});
    acknowledge(2);
    detector.push(Iceberg{{{at(0), 4}}, 5});
    detector.push(Ack{{at(0), 5}, 5.5});
    for (std::size_t i = 0; i < cases.size(); ++i) CHECK(drain(subscription_id{i + 1}) == cases[i].second);

    const auto said = [&](const rank_criterion& by) {
        return refusal([&] { desk.subscribe(events_of("Order"), 1s, mailbox{.ranking = {by}}); });
    };
    CHECK_SAYS(said(by_priority("urgency")), "no field \"urgency\"");
    CHECK_SAYS(said(by_priority("topic")), "by_priority needs a number");
    CHECK_SAYS(said(by_type({"Ack"})), "no type or rule of this subscription");
    CHECK_SAYS(said(by_content(where("qty", "==", ""))), "cannot be compared");
}

TEST_CASE_FIXTURE(Desk, "rarity counts what has been pulled, too") {
    const auto id = desk.subscribe(all_events(), forever, mailbox{.ranking = {by_rarity()}});
    detector.push(std::vector<Ack>(5));
    drain(id);
    detector.push(Ack{{at(0), 1}});
    detector.push(std::vector<Order>(2));
    CHECK(drain(id) == "O0 O0 A1");
}

TEST_CASE_FIXTURE(Desk, "a ranked mailbox that drops its least agrees with a sorted list") {
    const auto id = desk.subscribe(all_events(), forever, mailbox{20, when_full::drop_least, {by_priority()}});
    Dice dice;
    std::vector<std::pair<int, int>> model;  // priority and id, oldest first
    const auto lower = [](const auto& a, const auto& b) { return a.first < b.first; };
    for (int i = 0; i < 2000; ++i) {
        const int priority = dice.below(9) - 4;
        dice.below(2) == 0 ? detector.push(Iceberg{{{at(0), i}}, priority})
                           : detector.push(Ack{{at(0), i}, 1.0 * priority});
        model.emplace_back(priority, i);
        if (model.size() > 20) model.erase(std::min_element(model.begin(), model.end(), lower));
        if (dice.below(3) != 0) continue;
        auto next = desk.pull(id);
        if (next->kind() == notice_kind::lost) next = desk.pull(id);
        const auto best = std::max_element(model.begin(), model.end(), lower);
        REQUIRE(next->get<Message>().id == best->second);
        model.erase(best);
    }
}

TEST_CASE_FIXTURE(Desk, "once warm, neither events nor matches allocate") {
    detector.add(published({.topic = "a topic that is too long to be a short string"}));
    std::size_t pushed = 0;
    desk.subscribe(everything(), forever, Callback{[&](const Notice&) { ++pushed; }});
    desk.subscribe(everything(), forever, mailbox{10, when_full::drop_least});
    desk.subscribe(everything(), forever, mailbox{10, when_full::drop_least, {by_rarity(), by_match()}});
    const auto lap = [&] {
        for (int id = 0; id < 100; ++id) {
            detector.push(Order{{at(0), id}});
            for (int i = 0; i < 2; ++i) detector.push(Ack{{at(0), id}});
        }
    };
    lap();
    const std::size_t bytes = detector.statistics().at(0).bytes;
    const std::size_t before = allocations_so_far();
    lap();
    CHECK(allocations_so_far() == before);
    CHECK(detector.statistics().at(0).bytes == bytes);
    CHECK(pushed == 800);
}

namespace fragile {

struct Memo {
    static inline int alive = 0;

    int number;

    explicit Memo(int given = 0) : number(given) { ++alive; }
    Memo(const Memo& other) : number(other.number != 13 ? other.number : throw std::runtime_error{"unlucky"}) {
        ++alive;
    }
    Memo(Memo&& other) noexcept : number(other.number) { ++alive; }
    ~Memo() { --alive; }
};
BOOST_DESCRIBE_STRUCT(Memo, (), (number))

}  // namespace fragile

TEST_CASE("an event that cannot be copied is an error, and leaves nothing behind") {
    using fragile::Memo;
    {
        const broker<Memo> board;
        engine detector{board};
        const auto id = detector[board].subscribe(all_events(), forever, mailbox{});
        detector.push(Memo{1}, at(1));
        CHECK(detector[board].pull(id)->get<Memo>().number == 1);
        CHECK_SAYS(refusal([&] { detector.push(Memo{13}, at(2)); }, error_kind::condition_threw), "unlucky");
        CHECK(!detector[board].pull(id));
    }
    CHECK(Memo::alive == 0);
}
