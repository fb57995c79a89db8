#include "moving.hpp"

namespace sharding {
namespace {

struct Watch {
    int trader = 0;
    int least = 0;
};
struct Tally {
    int matches = 0;
};
BOOST_DESCRIBE_STRUCT(Watch, (), (trader, least))
BOOST_DESCRIBE_STRUCT(Tally, (), (matches))
using watch_command = instance_command<Watch>;

// Its condition reads the state that its callback writes, so a callback that came late would change the matches.
auto watches(diary& seen) {
    return scenario<Watch, Tally>("watches",
                                  [&seen](const Watch& p, Tally& tally) {
                                      const auto is_large = [&](const Order& o) {
                                          return o.qty > p.least + tally.matches;
                                      };
                                      return rule("watch", sequence(order.where(is_large), ack.within(4ms)))
                                          .global()
                                          .otherwise(seen.noting("failed"))
                                          .then([&](const auto& m) { seen.note(m, ++tally.matches); });
                                  })
        .route(order[trader], param<&Watch::trader>)
        .require(param<&Watch::least> < 70)
        .with_instance("first", {1, 0});
}

watch_command command_from(timestamp time, unsigned number) {
    const auto action = static_cast<instance_action>(number % 4 % 3);
    return {
        time, action, std::to_string(number / 4 % 14), {static_cast<int>(number % 5), static_cast<int>(number % 80)}};
}

// The instances are changed by a rule, by recorded commands and by the host.
auto with_watches(bool by_trader) {
    return [by_trader](diary& seen, const auto& use) {
        const auto desk = rule("desk", order.where(order[qty] > 80)).per(id).emit([](const auto& m) {
            return command_from(m.time(), static_cast<unsigned>(m[order].qty * m[order].id));
        });
        use(by_trader ? live::spread_by(watches(seen), &Watch::trader) : watches(seen), desk);
    };
}

constexpr auto change_instances = [](auto& detector, std::mt19937& random) {
    for (int i = 0; i < 4; ++i) detector.push(command_from(*detector.now(), static_cast<unsigned>(random())));
    diary unused;
    const auto instances = detector[watches(unused)];
    const std::string name = "host " + std::to_string(random() % 3);
    instances.contains(name) ? instances.remove(name) : instances.create(name, {2, 5});
};

TEST_CASE("shards: a scenario's instances match as in one engine, however they are spread") {
    CHECK(layout_of(with_watches(false)) == "watches@1 desk@0 ");
    for (const bool by_trader : {false, true}) {
        const diary seen = compare_with_one_engine(with_watches(by_trader), change_instances,
                                                   by_trader ? live::ordering::one_engine : live::ordering::as_found);
        CHECK(seen.count("watch host") > 20);
        CHECK(seen.count("failed") > 20);
        CHECK(seen.errors.size() > 20);
    }
}

TEST_CASE("shards: a scenario's instances are spread again when they are restored") {
    compare_moving_with_unbroken(with_watches(false), change_instances);

    diary seen;
    with_watches(true)(seen, [&](const auto&... parts) {
        live::sharded_engine detector{{.shards = 3}, parts...};
        const auto instances = detector[watches(seen)];
        for (const int each : {2, 0, 1}) instances.create(std::to_string(each), {each, 0});
        instances.remove("first");
        live::sharded_engine fewer{{.shards = 2}, parts...};
        fewer[watches(seen)].create("unsaved");
        durable::restore(fewer, durable::save(detector));
        CHECK(fewer[watches(seen)].names() == std::vector<std::string>{"2", "0", "1"});
        CHECK(fewer[watches(seen)].parameters("1").trader == 1);
    });
}

TEST_CASE("shards: instances that hear the same events share a shard, until it has too many") {
    live::detail::instance_book book{
        2, {}, [](const void* value) { return live::detail::value_codes{*static_cast<const std::uint64_t*>(value)}; }};
    const auto add = [&](std::uint64_t value) {
        const std::string name = std::to_string(book.size());
        book.add(name, &value, book.share_for(name, &value));
        return *book.find(name);
    };
    CHECK(std::vector{add(7), add(7), add(8), add(9), add(8)} == std::vector<std::size_t>{0, 0, 1, 1, 1});
    std::size_t on_second = 0;
    for (int i = 0; i < 2000; ++i) on_second += add(7);
    CHECK(on_second > 800);
    CHECK(on_second < 1200);
}

TEST_CASE("shards: a scenario's handle reads every shard, after the events pushed before") {
    diary seen;
    with_watches(false)(seen, [&](const auto&... parts) {
        live::sharded_engine detector{{.shards = 3}, parts...};
        const auto instances = detector[watches(seen)];
        for (const char* name : {"c", "a", "b"}) instances.create(name, {2, 0});
        detector.push(Order{at(0), 1, 2, 50});
        detector.push(Ack{at(1), 1});
        instances.edit("a", {2, 7});

        CHECK(instances.names() == std::vector<std::string>{"first", "c", "a", "b"});
        CHECK(instances.parameters("a").least == 7);
        int matches = 0;
        instances.for_each([&](const std::string&, const Watch&, const Tally& tally) { matches += tally.matches; });
        CHECK(matches == 3);
        CHECK(detector.statistics().front().live_keys == 4);
        CHECK_THROWS_WITH_AS(instances.create("b", {}), doctest::Contains("that name is taken"), error);
        CHECK_THROWS_WITH_AS(instances.state("d"), doctest::Contains("it has no instance"), error);
        CHECK(instances.size() == 4);
    });
}

}  // namespace
}  // namespace sharding
