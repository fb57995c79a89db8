// Restoring into a program whose rules and events have changed.
#include "support.hpp"

namespace floor_watch {

namespace later {

struct Order {
    std::string venue = "unknown";
    timestamp time;
    std::int64_t id = 0;
    std::string trader;
    std::int8_t qty = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (venue, time, id, trader, qty))

inline auto unfilled(note log) {
    static constexpr auto placed = event<Order, "order">;
    constexpr auto number = field<&Order::id, &Fill::id>;
    return rule("unfilled", sequence(placed, not_within(5s, fill.where(fill[number] == placed[number] &&
                                                                       placed[field<&Order::qty>] < 50))))
        .per(field<&Order::trader, &Fill::trader>)
        .then([log](const auto& m) { log(m, m[placed].id, m[placed].venue); });
}

}  // namespace later

namespace renumbered {

struct Order {
    timestamp time;
    int number = 0;
    Side side = Side::buy;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, number, side))

}  // namespace renumbered

namespace {

Order order_at(int second, int size = 10) { return {at(second), second, "ann", Side::buy, size}; }
Fill fill_at(int second, int of = -1, double paid = 1) { return {at(second), of, "ann", Side::buy, paid}; }

template <class Placed, auto Number>
auto paired(note log) {
    constexpr auto placed = event<Placed, "order">;
    constexpr auto way = field<&Fill::side, &Placed::side>;
    return rule("paired", sequence(placed, fill.where(fill[way] == placed[way])))
        .per(field<&Fill::id, Number>)
        .oldest_first()
        .then(log);
}

struct upgrade {
    std::string log;
    note say{&log};
    names notices;

    // Restores `before` into `after`, and forgets the output so far.
    durable::restore_report carry(const auto& before, auto& after, durable::restore_options options = {}) {
        log.clear();
        options.notify = [&](const std::string& notice) { notices.push_back(notice); };
        return durable::restore(after, durable::save(before), options);
    }
};

TEST_CASE_FIXTURE(upgrade, "rules keep their state by name as others come, go and move") {
    any_floor before{unfilled(say), sweep(say), burst(say)};
    before.push(std::vector{order_at(0), order_at(1)});
    any_floor after{unfilled(say, {}, "new"), burst(say), unfilled(say)};

    const auto report = carry(before, after);
    CHECK(report.kept == names{"burst", "unfilled"});
    CHECK(report.added == names{"new"});
    CHECK(report.removed == names{"sweep"});
    CHECK(notices == names{"the state of \"sweep\" in the snapshot is dropped, since it is no longer there"});
    after.push(order_at(2));
    after.advance_to(at(7));
    CHECK(log == "burst@2;unfilled@5;unfilled@6;new@7;unfilled@7;");
}

TEST_CASE_FIXTURE(upgrade, "a rule can be renamed, or left alone") {
    any_floor before{unfilled(say), burst(say)};
    before.push(std::vector{order_at(0), order_at(1)});
    any_floor after{unfilled(say, {}, "stale"), burst(say)};
    after.push(order_at(1));

    CHECK(carry(before, after, {.leave_alone = {"burst"}, .renamed = {{"unfilled", "stale"}}}).kept == names{"stale"});
    after.push(std::vector{order_at(2), order_at(3)});
    after.advance_to(at(5));
    CHECK(log == "burst@3;stale@5;");
    CHECK(notices.empty());
}

TEST_CASE_FIXTURE(upgrade, "deadlines that are set stay, and thresholds apply at once") {
    any_floor before{unfilled(say)};
    before.push(std::vector{order_at(0, 70), order_at(1, 90)});
    any_floor after{unfilled(say, {.patience = 1s, .large = 80})};

    carry(before, after);
    after.push(fill_at(2, 0));
    after.push(fill_at(2, 1));
    after.push(order_at(3));
    after.advance_to(at(9));
    CHECK(log == "unfilled@4;unfilled@6;");
}

TEST_CASE_FIXTURE(upgrade, "a count_in_window keeps its events under another count and length") {
    any_floor before{burst(say, {.burst = 5})};
    before.push(std::vector{order_at(0), order_at(1), order_at(2)});

    any_floor fewer{burst(say, {.burst = 2})};
    carry(before, fewer);
    fewer.push(order_at(3));
    CHECK(log == "burst@3;");

    any_floor shorter{burst(say, {.burst = 5, .slow = 1s})};
    carry(before, shorter);
    shorter.push(order_at(3));
    shorter.advance_to(at(10));
    CHECK(shorter.live_keys() == 1);
    shorter.push(order_at(11));
    CHECK(log == "burst@11;");
}

TEST_CASE_FIXTURE(upgrade, "a view keeps its events, and is fitted to its new window") {
    any_floor before{flow(say, {.fast = 10s, .slow = 10s})};
    for (int second = 0; second < 8; ++second) {
        before.push(fill_at(second, -1, second * second));
        before.push(order_at(second, 10 - second));
    }

    any_floor apart{flow(say, {.fast = 3s, .slow = 30s, .newest = 2})};
    carry(before, apart);
    apart.push(order_at(8, 1));
    apart.push(order_at(29, 1));
    apart.push(order_at(30, 1));
    CHECK(log == "flow@8 8 9 10 13 42.5;flow@29 1 10 10 13 42.5;flow@30 2 10 9 13 42.5;");

    any_floor together{flow(say, {.fast = 3s, .slow = 3s})};
    carry(apart, together);
    together.push(order_at(31, 1));
    CHECK(log == "flow@31 3 3 1 13 42.5;");
}

TEST_CASE_FIXTURE(upgrade, "a view loses nothing when a shorter one becomes equal to it") {
    any_floor before{flow(say, {.fast = 2s})};
    before.push(fill_at(0));
    for (int second = 0; second < 8; ++second) before.push(order_at(second, 1));
    any_floor after{flow(say, {.fast = 20s})};

    carry(before, after);
    after.push(order_at(8, 1));
    CHECK(log == "flow@8 9 9 1 0 1;");
}

TEST_CASE_FIXTURE(upgrade, "a rule of another shape is refused by name, unless it is to start empty") {
    any_floor before{burst(say), sweep(say), unfilled(say)};
    before.push(std::vector{order_at(0), order_at(1)});
    any_floor after{burst(say), sweep(say, {.fills = 3}), unfilled(say)};
    after.push(order_at(20));

    const auto refused = refusal_of([&] { carry(before, after); });
    CHECK(refused.kind() == durable::refusal::changed);
    CHECK(refused.parts() == names{"sweep"});
    CHECK(says(refused, "\"sweep\" has changed: it was consecutive(order:Order, fill:Fill, again:Order, "));
    CHECK(after.now() == at(20));
    CHECK(after.pending_attempts() == 3);

    const auto report = carry(before, after, {.start_empty = {"sweep", "burst"}});
    CHECK(report.emptied == names{"sweep"});
    CHECK(report.kept == names{"burst", "unfilled"});
    CHECK(notices.size() == 1);
    CHECK(after.pending_attempts() == 4);
}

TEST_CASE_FIXTURE(upgrade, "an event may gain, lose, move and resize members") {
    any_floor before{unfilled(say)};
    before.push(order_at(1));
    engine after{later::unfilled(say)};
    carry(before, after);

    SUBCASE("while its values fit") {}
    SUBCASE("and a value that does not leaves the engine as it was") {
        before.push(order_at(2, 1000));
        CHECK(says(refusal_of([&] { carry(before, after); }), "\"unfilled\" has changed: member \"qty\""));
    }
    after.advance_to(at(9));
    CHECK(log == "unfilled@6 1 unknown;");
}

TEST_CASE_FIXTURE(upgrade, "an event that has lost the member with its key is refused") {
    engine before{paired<Order, &Order::id>(say)};
    before.push(order_at(1));
    engine after{paired<renumbered::Order, &renumbered::Order::number>(say)};
    CHECK(says(refusal_of([&] { carry(before, after); }), "an opening event that holds its key"));
    CHECK(after.pending_attempts() == 0);
}

TEST_CASE_FIXTURE(upgrade, "an engine that is set back pairs the same events off again") {
    engine detector{paired<Order, &Order::id>(say)};
    detector.push(order_at(1));
    const durable::snapshot earlier = durable::save(detector);
    detector.push(fill_at(2, 1));
    durable::restore(detector, earlier);
    detector.push(fill_at(3, 1));
    CHECK(log == "paired@2;paired@3;");
}

// Only callbacks read the aggregates of this view.
auto bars(const char* name, auto read) {
    static constexpr auto window = view(fill).last(3s);
    return rule(name, late.where(window.count() > 0)).global().then([read](const auto& m) { read(m, window); });
}

TEST_CASE_FIXTURE(upgrade, "an aggregate that the saving program did not keep is an error until it is whole") {
    const auto highs = bars("bars", [&](const auto& m, const auto& window) { say(m, m[window.max(price)]); });
    engine before{highs};
    before.push(fill_at(0, -1, 7));
    std::string bytes{durable::save(before).bytes()};
    bytes.replace(bytes.find("max(price)"), 3, "min");

    engine after{highs};
    durable::restore(after, durable::snapshot::from_bytes(resealed(bytes)));
    log.clear();
    CHECK_THROWS_WITH(after.push(fill_at(1, -1, 2)), doctest::Contains("max(price) is unknown until"));
    after.push(fill_at(3, -1, 1));
    CHECK(log == "bars@3 2;");
}

TEST_CASE_FIXTURE(upgrade, "what cannot be told apart is not saved") {
    const engine twins{unfilled(say), unfilled(say)};
    const auto refused = refusal_of([&] { static_cast<void>(durable::save(twins)); });
    CHECK(refused.kind() == durable::refusal::unsupported);
    CHECK(refused.parts() == names{"unfilled"});

    static constexpr auto newest = view(fill).last(2);
    [[maybe_unused]] static constexpr auto twice = field<[](const Fill& f) { return 2 * f.price; }>;
    [[maybe_unused]] static constexpr auto half = field<[](const Fill& f) { return f.price / 2; }>;
    engine unnamed{rule("sums", late.where(newest.count() > 0)).global().then([&](const auto& m) {
        say(m, m[newest.sum(twice)], m[newest.sum(half)]);
    })};
    unnamed.push(fill_at(0));
    CHECK(says(refusal_of([&] { static_cast<void>(durable::save(unnamed)); }), "name them in keep(...)"));
}

}  // namespace
}  // namespace floor_watch
