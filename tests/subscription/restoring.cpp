// The broker in snapshots.
#include <memory>

#include "snapshots.hpp"
#include "watch.hpp"

using namespace shop;

namespace {

// The scenario is restored before the broker, and the rule after it.
struct Saved {
    engine<std::remove_const_t<decltype(watch)>, Hub, decltype(published())> detector;
    Hub::handle desk = detector[hub];
    std::string heard;

    explicit Saved(const Hub& own = hub) : detector{watch, own, published({.priority = 3})} {
        detector.on_error([this](const error& problem) { heard += problem.what(); });
    }

    Callback noting() {
        return [this](const Notice& n) { heard += fmt::format("{}:{} ", n.subscription(), word_for(n)); };
    }

    void attach_all() {
        for (const subscription_id id : desk.unattached()) desk.attach(id, noting());
    }

    std::string take() { return std::exchange(heard, {}); }

    std::string drain(subscription_id id) {
        while (const auto n = desk.pull(id)) noting()(*n);
        return take();
    }

    // As format-1.snapshot has it.
    void have_a_morning() {
        desk.subscribe(events_of<Order>().where("side", "==", Side::sell), 1min, noting());
        desk.subscribe(everything(), forever, mailbox{3, when_full::drop_least, {by_match(), by_priority("id")}});
        desk.subscribe(instance_of(watch, {5}), 10s, mailbox{});
        detector.push(std::vector<Order>{{{at(0), 1}, "", 9}, {{at(1), 2}, "", 1}, {{at(1), 3}, "", 1}});
        detector.push(Ack{{at(2), 2}});
    }

    void check_the_afternoon() {
        detector.push(Order{{at(3), 0}, "", 1, 0, Side::sell});
        detector.push(Ack{{at(4), 3}});
        detector.push(Ack{{at(5), 3}});
        detector.advance_to(at(10));
        CHECK(detector[watch].size() == 0);
        attach_all();
        CHECK(take() == "1:O0 ");
        CHECK(drain(subscription_id{2}) == "2:lost6 2:A3* 2:O1* 2:acked:3 ");
        CHECK(drain(subscription_id{3}) == "3:dear:1 3:expired@10 ");
        CHECK(desk.subscribe(all_events(), 1s, mailbox{}) == subscription_id{4});
    }
};

}  // namespace

TEST_CASE("a broker that is saved and restored after every input does what an unbroken one does") {
    const Hub forgetful = hub.remember_for(8s);
    Saved unbroken{forgetful};
    Saved used{forgetful};
    auto fresh = std::make_unique<Saved>(forgetful);
    Dice dice;
    const std::vector<std::vector<rank_criterion>> rankings{
        {}, {by_priority("id")}, {by_rarity(), by_match().reversed()}, {by_match(), by_content(where("id", "<", 2))}};
    std::size_t compared = 0;
    int opened = 0;
    for (int turn = 0; turn < 400; ++turn) {
        const auto each = [&](const auto& act) {
            for (Saved* one : {&unbroken, &used, fresh.get()}) act(*one);
        };
        const timestamp now = at(turn / 4);
        const int choice = dice.below(12);
        const subscription_id id{static_cast<std::uint64_t>(opened - dice.below(6))};
        opened += choice < 2 || (choice == 2 && turn % 2 == 0) ? 1 : 0;
        const lease given = std::chrono::seconds{1 + dice.below(25)};
        const mailbox box{static_cast<std::size_t>(1 + dice.below(6)), static_cast<when_full>(dice.below(4)),
                          rankings.at(static_cast<std::size_t>(dice.below(4)))};
        if (choice == 0) {
            const auto wanted = dice.below(2) == 0 ? all_matches() : all_events().where(dice.trial(1).content);
            each([&](Saved& one) { one.desk.subscribe(wanted, given, one.noting()); });
        } else if (choice == 1) {
            each([&](Saved& one) { one.desk.subscribe(everything(), given, box); });
        } else if (choice == 2 && turn % 2 == 0) {
            each([&](Saved& one) { one.desk.subscribe(instance_of(watch, {1}), given, mailbox{}); });
        } else if (choice == 2) {
            each([&](Saved& one) { turn % 3 == 0 ? one.desk.unsubscribe(id) : one.desk.end(id, "why"); });
        } else if (choice < 6) {
            each([&](Saved& one) {
                const subscription_status status = one.desk.status(id);
                one.heard += fmt::format("{} {} {} {} ", status.notices, status.lost, status.waiting, status.instance);
                if (status.waiting == 0) return;
                for (const Notice& n : one.desk.pull(id, 3)) one.heard += fmt::format("{} {}", word_for(n), n);
            });
        } else if (choice < 8) {
            Order made = dice.order(turn);
            made.time = now;
            made.id = dice.below(3);
            each([&](Saved& one) { one.detector.push(made); });
        } else {
            const Ack made{{now, dice.below(3)}, 1.0 * turn};
            each([&](Saved& one) { one.detector.push(made); });
        }
        const std::string expected = unbroken.take();
        compared += expected.size();
        REQUIRE(used.take() == expected);
        REQUIRE(fresh->take() == expected);

        const durable::snapshot saved = durable::save(fresh->detector);
        durable::restore((fresh = std::make_unique<Saved>(forgetful))->detector, saved);
        fresh->attach_all();
        durable::restore(used.detector, saved);
        REQUIRE(used.desk.unattached().empty());
        REQUIRE(fresh->detector[watch].names() == unbroken.detector[watch].names());
    }
    CHECK(compared > 10'000);
}

TEST_CASE_FIXTURE(Saved, "a broker goes on from a stored snapshot, an earlier one, and after a refused one") {
    SUBCASE("stored") {
        durable::restore(detector, snapshots::stored("subscription"));
        CHECK(desk.status(subscription_id{1}).awaits_callback);
    }
    SUBCASE("earlier") {
        have_a_morning();
        const durable::snapshot morning = durable::save(detector);
        // The callback goes with the restore, and what it does then must not touch the restored subscriptions.
        const auto drop = [&](void*) { desk.unsubscribe(subscription_id{3}); };
        desk.subscribe(all_events(), forever,
                       Callback{[guard = std::shared_ptr<void>{nullptr, drop}](const Notice&) {}});
        detector.advance_to(at(20));
        durable::restore(detector, morning, {.notify = [&](const std::string& notice) { heard += notice; }});
        CHECK_SAYS(take(), "drops the callbacks of subscriptions that it does not have, 1 in all");
        CHECK(desk.unattached().empty());
    }
    SUBCASE("refused") {
        have_a_morning();
        Saved other;
        other.desk.subscribe(all_matches(), forever, other.noting());
        snapshots::restore_in_vain(detector, other.detector);
        CHECK(desk.unattached().empty());
    }
    check_the_afternoon();
}

TEST_CASE_FIXTURE(Saved, "a subscription without its callback holds its notices, and says so if it runs out") {
    const auto brief = desk.subscribe(events_of<Ack>(), 5s, noting());
    const auto lasting = desk.subscribe(all_events(), forever, noting());
    detector.advance_to(at(0));
    const durable::snapshot saved = durable::save(detector);

    Saved next;
    next.desk.subscribe(events_of<Order>(), forever, next.noting());  // the same id, but another interest
    durable::restore(next.detector, saved, snapshots::quietly());
    next.detector.push(Ack{{at(1), 7}});
    CHECK(next.take().empty());
    next.detector.advance_to(at(5));
    CHECK_SAYS(next.take(), "subscription 1 has expired with 1 notices that nobody has had");
    durable::restore(next.detector, durable::save(next.detector));
    CHECK(next.desk.unattached() == std::vector{brief, lasting});
    next.attach_all();
    next.detector.push(Ack{{at(6), 8}});
    CHECK(next.take() == "1:A7 1:expired@5 2:A7 2:A8 ");
    CHECK_SAYS(refusal([&] { next.desk.attach(lasting, next.noting()); }), "is not waiting for a callback");

    int starts = 0;
    Saved hooked{hub.on_start([&](Hub::handle) { ++starts; }).on_restore([&](Hub::handle clients) {
        for (const subscription_id id : clients.unattached()) clients.attach(id, noting());
    })};
    durable::restore(hooked.detector, saved);
    hooked.detector.push(Ack{{at(0), 9}});
    CHECK(take() == "1:A9 2:A9 ");
    CHECK(starts == 0);
}

TEST_CASE("a broker's types are matched by name, and a subscription whose type has gone is ended") {
    engine before{hub};
    const auto acks = before[hub].subscribe(events_of<Ack>(), forever, mailbox{});
    const auto orders = before[hub].subscribe(events_of<Order>(), forever, mailbox{});
    before.push(Ack{{at(1), 1}});

    const broker<Ack> narrower{"hub"};
    engine after{narrower};
    durable::restore(after, durable::save(before));
    after.push(Ack{{at(2), 2}});
    CHECK(after[narrower].pull(acks, 9).size() == 2);
    CHECK(after[narrower].pull(orders)->reason() == "after a restore, the broker no longer has its type of event");

    before.push(Order{{at(3), 3}});
    CHECK_SAYS(std::string{snapshots::refusal_of(after, durable::save(before)).what()},
               "a notice of a type that the broker still lists");
}
