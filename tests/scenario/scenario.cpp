#include <boost/describe.hpp>
#include <map>
#include <random>
#include <vigil/levels.hpp>
#include <vigil/record/from_json.hpp>
#include <vigil/record/journal.hpp>
#include <vigil/scenario.hpp>
#include <vigil/testing.hpp>

#include "engine/described.hpp"
#include "snapshots.hpp"

using namespace support;

namespace {

struct Watch {
    std::vector<std::int64_t> keys{1};
    int rise = 1;
    int window = 2;
    int rounds = 1;
    std::chrono::seconds patience = 10s;
};
BOOST_DESCRIBE_STRUCT(Watch, (), (keys, rise, window, rounds, patience))

using Command = instance_command<Watch>;

// An A, and then Bs that are higher by so much. It notes the sum of its last few As.
auto rise(const Watch& p, int& matches, journal& log) {
    const auto recent = view(a2.where(a2[key] == p.keys.front())).last(p.window).sum(v);
    return rule("rise", sequence(a, repeat(b.where(b[v] >= a[v] + p.rise)).times(p.rounds).within(p.patience)))
        .global()
        .keep(recent)
        .then([&, recent](const auto& m) { log.note(fmt::format("{}#{}={}", m.instance(), ++matches, m[recent])); })
        .otherwise(
            [&](const auto& m) { log.note(fmt::format("{} {}@{}", m.instance(), m.cause(), seconds_of(m.time()))); });
}

auto watcher(journal& log) {
    return scenario<Watch, int>("watch", [&log](const Watch& p, int& matches) { return rise(p, matches, log); })
        .route(a[key], param<&Watch::keys>)
        .route(b[key], param<&Watch::keys>)
        .require(param<&Watch::rise> > 0)
        .require([](const Watch& p) { return !p.keys.empty(); }, "keys needs at least one");
}

struct desk_at_work {
    journal log;
    decltype(watcher(log)) watch = watcher(log);
    engine<decltype(watch)> detector{watch};
    decltype(detector[watch]) desk = detector[watch];
};

}  // namespace

TEST_CASE_FIXTURE(desk_at_work, "instances have their own attempts, views, timers and state, and go oldest first") {
    desk.create("both", {.keys = {1, 2, 1}});
    desk.create("steep", {.rise = 5, .patience = 3s});
    desk.create("other", {.keys = {3}});
    desk.create("plain");
    detector.push(A{at(0), 1, 10});
    desk.create("late");
    CHECK(detector.pending_attempts() == 3);
    CHECK(detector.progress()[1].instance == "steep");
    CHECK(detector.next_deadline() == at(3));

    detector.push(B{at(1), 2, 11});
    detector.push(B{at(4), 1, 11});
    CHECK(log.take() == "both#1=10 steep timed out@3 plain#1=10");
    detector.push(A{at(5), 1, 1});
    detector.push(B{at(6), 1, 9});
    CHECK(log.take() == "both#2=11 steep#1=11 plain#2=11 late#1=1");
    CHECK(desk.state("plain") == 2);
    CHECK(desk.names() == std::vector<std::string>{"both", "steep", "other", "plain", "late"});
    CHECK(detector.statistics()[0].live_keys == 5);
}

TEST_CASE_FIXTURE(desk_at_work, "an edit keeps what it can, and ends what it cannot") {
    desk.create("x", {.rise = 5});
    desk.create("twin", {.rise = 50, .patience = 100s});
    detector.push(A{at(0), 1, 10});

    SUBCASE("a threshold applies to the attempts that are pending") {
        desk.edit("x", {.rise = 2});
        detector.push(B{at(1), 1, 12});
        CHECK(log.take() == "x#1=10");
    }
    SUBCASE("a deadline that is set stays") {
        desk.edit("x", {.patience = 1s});
        detector.push(A{at(1), 1, 10});
        detector.advance_to(at(20));
        CHECK(log.take() == "x timed out@2 x timed out@10");
    }
    SUBCASE("a view that changes starts empty, and no other instance's does") {
        desk.edit("x", {.window = 3});
        detector.push(B{at(1), 1, 99});
        CHECK(log.take() == "x#1=0 twin#1=10");
    }
    SUBCASE("a count ends the attempts") {
        desk.edit("x", {.rounds = 2});
        CHECK(log.take() == "x ended@0");
    }
    SUBCASE("a routed parameter starts the rules afresh") {
        desk.edit("x", {.keys = {2}});
        detector.push(std::array{A{at(1), 1, 7}, A{at(1), 2, 3}});
        detector.push(B{at(2), 2, 4});
        CHECK(log.take() == "x ended@0 x#1=3");
    }
    SUBCASE("removing ends everything") {
        desk.remove("x");
        desk.remove("twin");
        CHECK(log.take() == "x ended@0 twin ended@0");
        CHECK(!detector.next_deadline());
        CHECK(detector.live_keys() == 0);
    }
}

TEST_CASE_FIXTURE(desk_at_work, "what is refused is named, and changes nothing") {
    desk.create("x", {.rise = 3});
    detector.push(A{at(0), 1, 10});
    const auto refusal = [](const auto& call) { return std::string{error_from(call).what()}; };

    CHECK(refusal([&] { desk.edit("x", {.rise = -1}); }) ==
          R"(rule "watch": cannot edit the instance "x": rise = -1, needed > 0)");
    CHECK(refusal([&] { desk.edit("x", {.keys = {}}); }).ends_with("keys needs at least one"));
    CHECK(refusal([&] {
              desk.edit("x", {.keys = {1LL << 40}});
          }).ends_with("keys = 1099511627776, which no key can equal"));
    CHECK(refusal([&] { desk.edit("x", {.patience = 0s}); }).ends_with("within needs a positive duration"));
    CHECK(refusal([&] { desk.create("y", {.window = 0}); }).ends_with("needs a count from 1 to 1,000,000,000"));
    CHECK(refusal([&] { desk.create("x"); }).ends_with("that name is taken"));
    CHECK(refusal([&] { desk.create(""); }).ends_with("it needs a name"));
    CHECK(refusal([&] { desk.remove("y"); }).ends_with("there is none of that name"));
    CHECK(error_from([&] { detector.push(Command{at(0), instance_action::edit, "x", {.rise = 0}}); }).kind() ==
          error_kind::refused);

    CHECK(desk.size() == 1);
    CHECK(desk.parameters("x").rise == 3);
    CHECK(desk.parameters("x").patience == 10s);
    detector.push(std::array{B{at(1), 1, 12}, B{at(1), 1, 13}});
    CHECK(log.take() == "x#1=10");
}

// Instances may share storage, but never what they have seen.
TEST_CASE_FIXTURE(desk_at_work, "each instance does what it would alone, whenever it is created") {
    struct alone : desk_at_work {
        std::string name;
    };
    std::vector<std::unique_ptr<alone>> each;
    std::mt19937 random{7};
    const auto upto = [&](int most) { return 1 + static_cast<int>(random() % static_cast<unsigned>(most)); };
    const auto parameters = [&] { return Watch{{upto(2), upto(3)}, upto(2), upto(2), 1, 100'000s}; };

    std::size_t compared = 0;
    for (int now = 0; now < 1500; ++now) {
        const auto send = [&](const auto& event) {
            detector.push(event);
            std::string expected;
            for (const auto& one : each) {
                one->detector.push(event);
                if (const std::string said = one->log.take(); !said.empty())
                    expected += (expected.empty() ? "" : " ") + said;
            }
            compared += expected.size();
            REQUIRE(log.take() == expected);
        };
        const auto order = [&](alone& one, instance_action action) {
            const Command given{at(now), action, one.name, parameters()};
            detector.push(given);
            one.detector.push(given);
            REQUIRE(log.take() == one.log.take());
        };
        const int choice = upto(10);
        if (choice == 1 && each.size() < 8) {
            for (int more = upto(3); more > 0; --more) {
                each.emplace_back(std::make_unique<alone>())->name = fmt::format("{}.{}", now, more);
                order(*each.back(), instance_action::create);
            }
        } else if (choice == 2 && !each.empty()) {
            const auto chosen = each.begin() + upto(static_cast<int>(each.size())) - 1;
            const bool removes = upto(3) != 1;
            order(**chosen, removes ? instance_action::remove : instance_action::edit);
            if (removes) each.erase(chosen);
        } else {
            choice % 2 == 0 ? send(A{at(now), upto(3), upto(5)}) : send(B{at(now), upto(3), upto(7)});
        }
    }
    CHECK(compared > 5000);
}

TEST_CASE("commands replay from a journal, in the test kit as in an any_engine, and a callback's are put off") {
    const std::string file = VIGIL_SCRATCH_DIR "/commands.journal";
    const Command create{at(0), instance_action::create, "x", {.rise = 2, .patience = 4s}};
    {
        record::journal_writer<Command> recording{file};
        recording.push(create);
    }
    auto recording = record::read_journal<Command>(file);
    const Command recorded = std::get<Command>(*recording.next());
    CHECK(recorded.parameters.patience == 4s);

    const auto spikes =
        scenario<Watch>("spikes", [](const Watch& p) { return rule("spike", a.where(a[v] > p.rise)).per(key); });
    const auto result = testing::run(std::vector<std::variant<Command, A>>{recorded, A{at(1), 7, 2}, A{at(2), 7, 3}},
                                     spikes.with_instance("low"));
    CHECK(result.for_key("x/7").matched_at(2s));
    CHECK(result.for_key("low/7").matched_times(2));

    const auto table = testing::backtest(
        std::vector{A{at(1), 7, 2}}, [&](int least) { return spikes.with_instance("x", {.rise = least}); },
        testing::axis{"rise", {1, 2}});
    CHECK(table.rows[0].alerts.size() == 1);
    CHECK(table.rows[1].alerts.empty());

    journal log;
    any_engine<A, Command> detector;
    std::function<void(std::string)> remove;
    const auto once = spikes.then([&](const auto& m) {
        log.note(fmt::format("{}", m).substr(0, 10));
        remove(std::string{m.instance()});
    });
    detector.add(once);
    remove = [&](const std::string& name) { detector[once].remove(name); };
    detector[once].create("y");
    detector.push(recorded);
    detector.push(std::array{A{at(1), 7, 9}, A{at(2), 7, 9}});
    CHECK(log.take() == "spike in y spike in x");
    CHECK(detector[once].size() == 0);
}

namespace {

struct Note {
    timestamp time;
    std::string author;
};
BOOST_DESCRIBE_STRUCT(Note, (), (time, author))

struct Follow {
    std::vector<std::string> authors{"ann"};
    int run = 3;
    timestamp until = timestamp::max();
};
BOOST_DESCRIBE_STRUCT(Follow, (), (authors, run, until))

// Its rules refer to text that the parameters own.
auto following(const Follow& p, journal& log) {
    constexpr auto note = event<Note, "note">;
    const std::string& first = p.authors.front();
    const auto theirs = view(note.where(note[field<&Note::author>] == std::string_view{first})).last(9).count();
    const auto tell = [&log, &first](const auto& m) { log.note(fmt::format("{} {}", first, m.cause())); };
    return std::tuple{
        rule("seen", note.where(theirs > 0)).global().then(log.values(theirs)),
        rule("ending", b).global().end_at(p.until).on_end(tell),
        stack("s", level(rule("burst", count_in_window(p.run, 1min, a)).global().skip_past_match().otherwise(tell)))};
}

auto counted_follower(journal& log, inspect::counters& totals, std::size_t& heard) {
    return inspect::counted(scenario<Follow>("follow", [&log](const Follow& p) { return following(p, log); }), totals)
        .require(param<&Follow::run> < 100)
        .then([count = std::make_unique<std::size_t*>(&heard)](const auto&) { ++**count; });
}

}  // namespace

TEST_CASE("an instance's rules stay sound through edits, refusals and removals") {
    journal log;
    inspect::counters totals;
    std::size_t heard = 0;
    const auto follow = counted_follower(log, totals, heard);
    engine detector{follow};
    const auto desk = detector[follow];
    desk.create("x");

    SUBCASE("an end that was never to come is brought forward") {
        detector.push(B{at(1)});
        desk.edit("x", {.until = at(10)});
        CHECK(detector.next_deadline() == at(10));
        detector.advance_to(at(20));
        CHECK(log.take() == "ann time up");
        CHECK(heard == 1);
        CHECK(totals.matches == 1);
    }
    SUBCASE("a refusal leaves references into the parameters valid, and a count's attempts end with the instance") {
        detector.push(A{at(1)});
        for (const int run : {0, 100})
            CHECK(error_from([&] { desk.edit("x", {.authors = {"bob", "eve"}, .run = run}); }).kind() ==
                  error_kind::refused);
        desk.remove("x");
        CHECK(log.take() == "ann ended");
    }
    SUBCASE("attempts that an edit ends see what the old parameters own") {
        detector.push(A{at(1)});
        desk.edit("x", {.authors = {"bob", "eve"}, .run = 2});
        CHECK(log.take() == "ann ended");
    }
    SUBCASE("a view never borrows text from another instance, or from parameters that have gone") {
        desk.create("y");
        desk.create("z");
        desk.remove("x");
        desk.edit("z", {.run = 2});
        detector.push(Note{at(1), "ann"});
        CHECK(log.take() == "1 1");
    }
}

TEST_CASE("an edit of the limit keeps the attempts of a count") {
    int matches = 0;
    const auto bursts = scenario<Watch>("bursts", [&matches](const Watch& p) {
        return rule("burst", count_in_window(3, 1min, a)).global().limit(p.window).then([&](const auto&) {
            ++matches;
        });
    });
    engine detector{bursts.with_instance("x", {.window = 10})};
    detector.push(std::array{A{at(1)}, A{at(2)}});
    detector.push(Command{at(3), instance_action::edit, "x", {.window = 20}});
    detector.push(A{at(4)});
    CHECK(matches == 1);
}

TEST_CASE("parameters come from JSON, and a mistake in it is named") {
    const Watch read = record::from_json<Watch>(
        "\xEF\xBB\xBF{\r\n \"Keys\": [4, \"5\"], \"patience\": \"1.5 min\"\r\n}\r\n", {.rise = 9});
    CHECK(read.keys == std::vector<std::int64_t>{4, 5});
    CHECK(read.patience == 90s);
    CHECK(read.rise == 9);

    const auto command = record::from_json<Command>(
        R"({"time": "1970-01-01T00:00:05Z", "action": "edit", "name": "x", "parameters": {"rise": 2.0}})");
    CHECK(command.time == at(5));
    CHECK(command.action == instance_action::edit);
    CHECK(command.parameters.rise == 2);

    const std::map<std::string, std::string> mistakes{
        {R"({"raise": 1})",
         R"(JSON (raise): expected one of the keys keys, rise, window, rounds, patience, found "raise")"},
        {R"({"rise": 1.5})", "JSON (rise): expected"},
        {R"({"rise": 3000000000})", "JSON (rise): expected"},
        {R"({"rise": null})", "JSON (rise): expected a number, text, true or false"},
        {R"({"rise": 1, "RISE": 2})", "JSON (RISE): expected this key only once"},
        {R"({"keys": [1, "x"]})", "JSON (keys[1]): expected"},
        {R"({"patience": 30})", "JSON (patience): expected a duration with its unit"},
        {R"({"patience": "500ms"})", "JSON (patience): expected a duration that the member holds exactly"},
        {R"({"rise": 1,})", "JSON: expected one JSON object"},
        {"[1]", "JSON: expected an object"},
        {"", "JSON: expected one JSON object"},
        {std::string(1000, '[') + std::string(1000, ']'), "JSON: expected one JSON object"}};
    for (const auto& mistake : mistakes) {
        CHECK_THROWS_WITH_AS(static_cast<void>(record::from_json<Watch>(mistake.first)),
                             doctest::Contains(mistake.second.c_str()), record::read_error);
    }
}

using snapshots::names;

TEST_CASE("a scenario that is saved and restored after every input does what an unbroken one does") {
    struct followed {
        journal log;
        inspect::counters totals;
        std::size_t heard = 0;
        decltype(counted_follower(log, totals, heard)) follow = counted_follower(log, totals, heard);
        engine<decltype(follow)> detector{follow};
    };
    std::mt19937 random{11};
    const auto upto = [&](int most) { return 1 + static_cast<int>(random() % static_cast<unsigned>(most)); };

    const auto compare = [&]<class Desk>(std::unique_ptr<Desk> unbroken, const auto& parameters) {
        auto fresh = std::make_unique<Desk>();
        Desk used;
        std::size_t compared = 0;
        for (int now = 0; now < 200; ++now) {
            const auto send = [&](const auto& event) {
                for (Desk* each : {unbroken.get(), fresh.get(), &used}) each->detector.push(event);
            };
            const std::string name = std::to_string(upto(6));
            const int choice = upto(8);
            if (choice == 1) {
                const auto live = unbroken->detector.statistics()[0].live_keys;
                const instance_action action =
                    live < 3 ? instance_action::create : static_cast<instance_action>(upto(3) - 1);
                for (Desk* each : {unbroken.get(), fresh.get(), &used})
                    each->detector.on_error([each](const error& problem) { each->log.note(problem.what()); });
                for (const std::string& called : {name, name + "'"})
                    send(instance_command<decltype(parameters(now))>{at(now), action, called, parameters(now)});
            } else if (choice == 2) {
                if constexpr (std::is_same_v<Desk, followed>) send(Note{at(now), upto(2) == 1 ? "ann" : "bob"});
            } else {
                choice % 2 == 0 ? send(A{at(now), upto(2), upto(5)}) : send(B{at(now), upto(2), upto(7)});
            }
            const std::string expected = unbroken->log.take();
            compared += expected.size();
            REQUIRE(fresh->log.take() == expected);
            REQUIRE(used.log.take() == expected);

            const durable::snapshot saved = durable::save(fresh->detector);
            durable::restore((fresh = std::make_unique<Desk>())->detector, saved);
            durable::restore(used.detector, durable::save(used.detector));
            REQUIRE(fresh->detector.next_deadline() == unbroken->detector.next_deadline());
        }
        CHECK(compared > 1000);
    };
    compare(std::make_unique<desk_at_work>(),
            [&](int) { return Watch{{upto(2), upto(2)}, upto(2), upto(2), upto(2), 7s}; });
    compare(std::make_unique<followed>(),
            [&](int now) { return Follow{{upto(2) == 1 ? "ann" : "bob"}, 1 + upto(3), at(now + 40)}; });
}

TEST_CASE_FIXTURE(desk_at_work, "a restore replaces the instances, and one that is refused leaves them") {
    desk.create("x", {.rise = 2});
    desk.create("y");
    detector.push(A{at(1), 1, 10});
    const durable::snapshot early = durable::save(detector);
    detector.push(B{at(2), 1, 11});
    desk.remove("x");
    desk.create("z", {.keys = {2}});
    detector.push(A{at(3), 2, 5});
    CHECK(log.take() == "y#1=10 x ended@2");

    SUBCASE("an earlier time") {
        CHECK(durable::restore(detector, early).kept == names{"watch", "watch/rise"});
        CHECK(desk.names() == names{"x", "y"});
        detector.push(B{at(1), 1, 12});
        CHECK(log.take() == "x#1=10 y#1=10");
    }
    SUBCASE("refused") {
        desk_at_work other;
        durable::restore(other.detector, early);
        const int* const matches = &desk.state("z");
        snapshots::restore_in_vain(detector, other.detector);
        CHECK(desk.names() == names{"y", "z"});
        CHECK(&desk.state("z") == matches);
        CHECK(desk.state("y") == 1);
        detector.push(B{at(4), 2, 6});
        CHECK(log.take() == "z#1=5");
    }
    SUBCASE("a rule that is left alone keeps what it holds in the instances that stay") {
        durable::restore(detector, early, {.leave_alone = {"watch/rise"}});
        CHECK(desk.names() == names{"x", "y"});
        CHECK(detector.pending_attempts() == 0);
        detector.push(A{at(4), 1, 1});
        detector.push(B{at(4), 1, 9});
        CHECK(log.take() == "x#1=1 y#1=11");
    }
    SUBCASE("a scenario that is left alone keeps its rules' state too") {
        durable::restore(detector, early, {.leave_alone = {"watch"}});
        detector.push(B{at(4), 2, 6});
        CHECK(log.take() == "z#1=5");
    }
}

TEST_CASE_FIXTURE(desk_at_work, "an instance that a scenario starts with stays removed, and a new one is made") {
    engine before{watch.with_instance("gone").with_instance("edited")};
    before[watch].remove("gone");
    before[watch].edit("edited", {.rise = 7});
    engine after{watch.with_instance("new").with_instance("gone").with_instance("edited")};
    durable::restore(after, durable::save(before));
    CHECK(after[watch].names() == names{"edited", "new"});
    CHECK(after[watch].parameters("edited").rise == 7);
}

TEST_CASE_FIXTURE(desk_at_work, "a view that instances share is saved once, and shared again") {
    constexpr int events = 200;
    for (int i = 0; i < 20; ++i) desk.create(std::to_string(i), {.window = events, .patience = 1s});
    const std::size_t empty = durable::save(detector).bytes().size();
    for (int i = 0; i < events; ++i) detector.push(A{at(i), 1, 1});
    detector.advance_to(at(events));
    const durable::snapshot saved = durable::save(detector);
    CHECK(saved.bytes().size() < empty + 10 * events);

    desk_at_work other;
    durable::restore(other.detector, saved);
    CHECK(durable::save(other.detector).bytes() == saved.bytes());
}

namespace {

struct LaterWatch : Watch {
    int added = 4;
};
BOOST_DESCRIBE_STRUCT(LaterWatch, (Watch), (added))

auto pair(std::string name, journal& log) {
    return rule(std::move(name), sequence(b, event<B, "b2">)).global().then(log.matches());
}

}  // namespace

TEST_CASE_FIXTURE(desk_at_work, "the rules and parameters of a scenario are matched by name") {
    desk.create("x", {.rise = 2, .window = 3});
    desk.create("y", {.rise = 3, .window = 3});
    detector.push(std::array{A{at(1), 1, 10}, A{at(1), 1, 20}});
    detector.push(B{at(2), 1, 12});
    CHECK(log.take() == "x#1=30");
    const durable::snapshot saved = snapshots::stored("scenario");
    CHECK(saved.parts() == durable::save(detector).parts());

    // Its instances no longer define their view alike.
    const auto later = scenario<LaterWatch, int>("later", [&](const LaterWatch& p, int& matches) {
        Watch own = static_cast<const Watch&>(p);
        own.window = p.rise - 1;
        return std::tuple{pair("pair", log), rise(own, matches, log)};
    });
    engine grown{later};
    const auto report = durable::restore(grown, saved, {.renamed = {{"watch", "later"}}});
    CHECK(report.kept == names{"later", "later/rise"});
    CHECK(report.added == names{"later/pair"});
    CHECK(grown[later].parameters("y").added == 4);
    grown.push(B{at(3), 1, 22});
    CHECK(log.take() == "x#2=20 y#1=30");

    const auto changed = scenario<Watch, int>("later", [&](const Watch& p) {
        if (p.rise > 5) throw std::out_of_range{"too steep"};
        return std::tuple{pair("rise", log), pair("pair", log)};
    });
    engine other{changed};
    CHECK(snapshots::refusal_of(other, durable::save(grown)).parts() == names{"later/rise"});
    CHECK(other[changed].size() == 0);
    CHECK(durable::restore(other, durable::save(grown), snapshots::quietly({.start_empty = {"later"}})).emptied ==
          names{"later/rise"});
    other.push(B{at(4), 1, 0});
    CHECK(log.take() == "pair@4 pair@4");

    grown[later].create("z", {{.rise = 9}});
    CHECK(mentions(snapshots::refusal_of(engine{changed}, durable::save(grown)),
                   R"(cannot create the instance "z": too steep)"));
}

TEST_CASE("the rules of a stack are matched by name within it") {
    journal log;
    const auto stacked = [&](const char* name, const char* first, const char* second) {
        return stack(name, level(pair(first, log), pair(second, log)));
    };
    engine before{stacked("s", "p", "q"), stacked("t", "p", "q")};
    before.push(B{at(1)});
    engine after{stacked("t", "q", "r"), stacked("u", "p", "q")};
    const auto report = durable::restore(after, durable::save(before), snapshots::quietly({.renamed = {{"s", "u"}}}));
    CHECK(report.removed == names{"t/p"});
    after.push(B{at(2)});
    CHECK(log.take() == "q@2 p@2 q@2");
}
