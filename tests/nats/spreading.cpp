// A cluster finds the matches of one engine, or refuses the rules.
#include "../../src/nats/jetstream.hpp"
#include "../../src/nats/site.hpp"
#include "desk.hpp"

namespace desk {
namespace {

TEST_CASE("keys, broadcasts, tables and emitted events give the matches of one engine") {
    for (const std::size_t partitions : {1U, 5U}) {
        const auto options = on_shared_server(fmt::format("same-{}", partitions), partitions);
        const nats::cluster spread = join(options);
        const Worker ann{spread, brisk("ann")};
        const Worker bob{spread, brisk("bob")};
        OneEngine one;
        nats::publisher feed{spread};
        const std::vector<Event> events = flow(3'000, static_cast<unsigned>(partitions));
        const auto drive = [&](auto& target) {
            for (const char letter : {'A', 'B', 'C'}) target.load(Quote{{}, {letter}, -100});
            target.push(std::span{events});
            target.advance_to(time_of(events.back()) + 1s);
            target.end_instances();
        };
        drive(one);
        drive(feed);
        feed.flush();
        one.check(spread, options);
        CHECK(nats::reader{options, nats::output::dead_letters}.rest().empty());
    }
}

TEST_CASE("time moves in a partition that has no events, and a lone event needs no flush") {
    const auto options = on_shared_server("idle");
    const nats::cluster spread = join(options);
    const Worker ann{spread, brisk("ann")};
    nats::publisher feed{spread};
    nats::reader matches{options};

    struct Unheard {
        timestamp time;
    };
    feed.push(Order{timestamp{1s}, 7, "eve", "A", 1});
    feed.push(Unheard{timestamp{2s}});
    const auto found = matches.next(2min);
    REQUIRE(found);
    CHECK(mentions(found->lines.at(0), R"("rule":"unacked","time":"1970-01-01T00:00:01.050000000Z","key":7,)"));
    CHECK(nats::reader{options, nats::output::matches, found->sequence}.rest().empty());

    REQUIRE(spread.wait_until_idle(2min));
    for (const nats::partition_status& each : spread.status()) {
        CHECK(each.owner == "ann");
        CHECK(each.lag == 0);
        CHECK(each.time == timestamp{2s});
        CHECK(each.waiting_for == 1U);
    }
}

TEST_CASE("each part has its place, and a rule that cannot be spread is refused with the reason") {
    auto options = on_shared_server("placed");
    CHECK(refusal(nats::failure::cannot_spread, [&] { join(options, unacked().limit(9)); }) ==
          "the rule \"unacked\" cannot be spread, since limit counts over all its keys; to run it on one partition, "
          "name it in the option `whole`");

    options.whole = {"unacked"};
    const nats::cluster spread = join(options, unacked().limit(9));
    std::string places;
    for (const nats::placement& each : spread.placements())
        places += fmt::format("{} {} {}; ", each.part, each.stage, each.partition ? each.reason : "spread");
    CHECK(places ==
          "unacked 0 limit counts over all its keys; bars 0 spread; dear 0 spread; twice 1 spread; "
          "echoes 2 it is global; ");

    options.whole = {"unheard of"};
    CHECK_THROWS_WITH(join(options), "the options name \"unheard of\", which is none of the parts");
}

TEST_CASE("a rule whose keys would emit in an unknown order is refused only if something hears it") {
    using nats::detail::emitting_order;
    static_assert(nats::detail::emitting_order_of<decltype(unacked())>() == emitting_order::by_rank);
    static_assert(nats::detail::emitting_order_of<decltype(twice())>() == emitting_order::by_cause);

    const auto described = [](auto part) { return nats::detail::part_type_of(live::detail::hinted{std::move(part)}); };
    std::vector parts{described(unacked()), described(twice())};
    parts.back().order = emitting_order::by_rank;
    CHECK(nats::detail::plan{{}, parts}.stages == 2);
    parts.push_back(described(echoes()));
    CHECK(mentions(refusal(nats::failure::cannot_spread, [&] { nats::detail::plan{{}, parts}; }),
                   "\"twice\" cannot be spread, since other parts hear what it emits"));
}

TEST_CASE("the hash of a key is that of the protocol, whatever holds the key") {
    const auto hash = [](const auto& key) {
        nats::detail::key_digest digest;
        digest.add(key);
        return digest.value();
    };
    CHECK(hash(std::int8_t{-7}) == hash(std::int64_t{-7}));
    CHECK(hash(-0.0) == hash(0.0F));
    CHECK(hash(std::array<char, 8>{'A', 'C', 'M', 'E'}) == hash(std::string{"ACME"}));
    CHECK(hash(7U) == 0x559d7b3abb5d7695);
    CHECK(hash(std::tuple{std::string{"ACME"}, 7}) == 0x29614ce513c4cd84);
}

TEST_CASE("a snapshot that is larger than a message is handed over, and what is spent is removed") {
    const auto options = on_shared_server("pieces", 1);
    const nats::cluster spread = join(options);
    const nats::detail::jetstream server{spread.shared()->link};
    const nats::detail::outgoing stray{"vigil.pieces.pieces.0", "left by a worker that died while it saved"};
    const std::uint64_t stray_at = server.store({&stray, 1}).front();

    std::vector<Event> events(1'500);
    for (std::size_t i = 0; i < events.size(); ++i) events[i] = Order{timestamp{1s}, i, "eve", "A", 1};
    OneEngine one;
    nats::publisher feed{spread};
    one.push(events);
    feed.push(events);
    feed.flush();
    {
        const Worker ann{spread, brisk("ann", 1h)};
        REQUIRE(spread.wait_until_idle(2min));
    }
    const nats::detail::stream_bounds first = server.bounds("pieces_pieces");
    CHECK(first.messages > 2);
    CHECK(first.first > stray_at);
    CHECK(spread.status().at(0).owner.empty());
    CHECK(spread.status().at(0).unsaved == 0);
    CHECK(server.bounds("pieces_in_0").messages == 0);

    const Worker bob{spread, brisk("bob")};
    one.advance_to(timestamp{2s});
    feed.advance_to(timestamp{2s});
    feed.flush();
    one.check(spread, options);
    CHECK(eventually([&] { return server.bounds("pieces_pieces").first > first.last; }));
}

}  // namespace
}  // namespace desk
