#include <memory>

#include "support.hpp"

using namespace shop;

namespace {

using Guard = std::unique_ptr<Desk, std::function<void(Desk*)>>;

Callback holding(Guard guard) {
    return [held = std::shared_ptr<Desk>{std::move(guard)}](const Notice&) {};
}

}  // namespace

TEST_CASE_FIXTURE(Desk, "a lease runs from the engine's first time, is half open, and can be renewed") {
    const auto first = desk.subscribe(all_events(), 10s, noting("a"));
    const auto second = desk.subscribe(all_events(), at(110), noting("b"));
    CHECK(desk.status(first).active());
    CHECK(desk.status(first).until == std::nullopt);
    detector.advance_to(at(100));
    CHECK(detector.next_deadline() == at(110));

    detector.push(Ack{{at(110) - 1ns, 1}});
    desk.renew(second, at(115));
    detector.push(Ack{{at(110), 2}});
    CHECK(take() == "aA1 bA1 aexpired@110 bA2");
    CHECK(desk.status(first).state == subscription_state::expired);
    CHECK(desk.status(first).notices == 1);
    CHECK(desk.status(second).until == at(115));
    CHECK_SAYS(refusal([&] { desk.renew(first, 1s); }), "subscription 1 is over");
    CHECK_SAYS(refusal([&] { desk.renew(second, 0s); }), "a lease needs");
    CHECK_SAYS(refusal([&] { desk.renew(second, at(110)); }), "a lease needs");

    desk.renew(second, 1s);
    detector.advance_to(at(200));
    CHECK(take() == "bexpired@111");
    CHECK(detector.next_deadline() == std::nullopt);
    detector.advance_to(at(110) + 1h);
    CHECK(desk.status(first).state == subscription_state::unknown);
    CHECK(desk.status(second).state == subscription_state::expired);
}

TEST_CASE_FIXTURE(Desk, "ending gives a last notice, and unsubscribing none") {
    std::string reason;
    const auto first = desk.subscribe(all_events(), forever, Callback{[&](const Notice& n) {
                                          reason = fmt::format("{}", n);
                                          detector.push(Ack{{at(0), 9}});
                                      }});
    const auto second = desk.subscribe(all_events(), std::chrono::hours::max(), noting("b"));
    const auto third = desk.subscribe(all_events(), forever, noting("c"));
    detector.advance_to(at(5));
    CHECK(desk.end(first, "unpaid"));
    CHECK(reason == "ended at 1970-01-01T00:00:05.000000000Z: unpaid");
    CHECK(take() == "bA9 cA9");
    CHECK_FALSE(desk.end(first));
    CHECK(desk.unsubscribe(second));
    CHECK_FALSE(desk.unsubscribe(second));
    CHECK(desk.subscriptions() == std::vector{third});
    desk.end_all();
    CHECK(take() == "cended@5");
    CHECK(detector.live_keys() == 0);
}

TEST_CASE_FIXTURE(Desk, "one subscriber that throws keeps nothing from the others") {
    const Callback throwing = [](const Notice& n) { static_cast<void>(n.get<Order>()); };
    desk.subscribe(all_events(), 5s, throwing);
    desk.subscribe(all_events(), 5s, noting());
    CHECK_SAYS(refusal([&] { detector.push(Ack{{at(0), 1}}); }, error_kind::callback_threw),
               "not an event of type shop::Order");
    CHECK_SAYS(refusal([&] { detector.advance_to(at(5)); }, error_kind::callback_threw), "hub");
    CHECK(take() == "A1 expired@5");
}

TEST_CASE_FIXTURE(Desk, "a callback may subscribe, unsubscribe, end, pull and push") {
    const auto inbox = desk.subscribe(all_events(), forever, mailbox{});
    const auto id = [](std::uint64_t number) { return subscription_id{number}; };
    const std::string kept(100, 'x');
    desk.subscribe(all_events(), forever, Callback{[&, kept](const Notice& n) {
                       desk.unsubscribe(n.subscription());
                       desk.unsubscribe(id(3));
                       desk.end(id(4));
                       for (int i = 0; i < 100; ++i)
                           desk.subscribe(all_events().where("id", "==", i), forever, noting("n"));
                       noting("pulled")(desk.pull(inbox).value());
                       desk.unsubscribe(inbox);
                       detector.push(Ack{{at(0), 2}});
                       noting(kept.substr(99))(n);
                   }});
    for (const char* who : {"c", "d", "e"}) desk.subscribe(all_events(), forever, noting(who));
    detector.push(Ack{{at(0), 1}});
    CHECK(take() == "pulledA1 xA1 eA1 dended@0 eA2 nA2");
}

TEST_CASE_FIXTURE(Desk, "a last notice may subscribe again, and a callback's destructor may unsubscribe") {
    const auto other = desk.subscribe(all_events(), 5s, noting("never"));
    desk.renew(other, 6s);
    Guard guard{this, [other](Desk* own) { own->desk.unsubscribe(other); }};
    desk.subscribe(all_matches(), 5s,
                   [this, held = std::move(guard)](const Notice&) { desk.subscribe(all_events(), 5s, noting()); });
    detector.advance_to(at(0));
    detector.push(Ack{{at(7), 1}});
    detector.advance_to(at(20));
    CHECK(take() == "A1 expired@10");
}

TEST_CASE_FIXTURE(Desk, "what the destructor of an unsubscribed callback ends is told at once") {
    const auto told = desk.subscribe(all_events(), forever, noting());
    const auto dropped = desk.subscribe(all_events(), forever, noting("never"));
    const auto end_both = [=](Desk* own) {
        own->desk.end(told);
        own->desk.end(dropped);
        own->desk.unsubscribe(dropped);
    };
    detector.advance_to(at(3));
    desk.unsubscribe(desk.subscribe(all_events(), forever, holding({this, end_both})));
    CHECK(take() == "ended@3");
    desk.end_all();
    CHECK(take().empty());
}

TEST_CASE_FIXTURE(Desk, "a callback's destructor may unsubscribe even as its broker goes") {
    for (const subscription_id other : {subscription_id{2}, subscription_id{1}}) {
        const auto drop = [other](Desk* own) { own->heard += own->desk.unsubscribe(other) ? "known " : "unknown "; };
        desk.subscribe(all_events(), forever, holding({this, drop}));
    }
    detector.remove("hub");
    CHECK(take() == "unknown unknown ");
}

TEST_CASE("on a shard, a subscriber's callback waits for its turn as any other does") {
    struct Gate final : detail::shard_gate {
        std::string steps;

        void enter() override { steps += '('; }
        void leave() override { steps += ')'; }
        std::uint64_t draw_in_turn() override { return 0; }
    } gate;
    detail::engine_core core;
    core.shard = &gate;
    Hub::runner runner{hub, {}};
    runner.on_join(core);
    Hub::handle{runner, core}.subscribe(all_events(), forever, Callback{[&](const Notice&) { gate.steps += 'n'; }});
    core.now = at(0);
    runner.on_event(Ack{}, core);
    CHECK(gate.steps == "(n)");
}

TEST_CASE_FIXTURE(Desk, "a copy of a notice owns its event, and a broker that joins late starts at once") {
    std::vector<Notice> kept;
    detector.advance_to(at(5));
    detector.replace(hub.remember_for(1s).on_start([&](Hub::handle clients) {
        clients.subscribe(all_events(), 2s, Callback{[&](const Notice& n) { kept.push_back(n); }});
    }));
    for (int id = 5; id <= 8; ++id) detector.push(Order{{at(id), id}, std::string(40, 'x')});
    for (const Notice& each : kept) noting()(each);
    CHECK(take() == "O5 O6 expired@7");
    CHECK(kept[0].get<Order>().topic.size() == 40);
    CHECK(detector[hub].status(subscription_id{1}).state == subscription_state::unknown);
}

TEST_CASE_FIXTURE(Desk, "a broker that is removed from a callback falls silent at once") {
    desk.subscribe(all_events(), forever, Callback{[&](const Notice&) { detector.remove("hub"); }});
    desk.subscribe(all_events(), forever, noting());
    detector.push(Ack{});
    CHECK(take().empty());
}

TEST_CASE_FIXTURE(Desk, "subscriptions that come and go leave nothing behind") {
    const auto churn = [&](int from) {
        for (int i = from; i < from + 500; ++i) {
            desk.subscribe(all_events().where(where("id", ">", i - 5) && where("id", "<", i + 5)), 10min, mailbox{});
            detector.push(Ack{{at(i * 60), i}});
        }
        return detector.statistics().at(0).bytes;
    };
    const std::size_t warm = churn(0);
    churn(500);
    CHECK(churn(1000) <= warm + warm / 10);
}
