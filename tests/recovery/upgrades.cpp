// Rules and types that differ from those that wrote the folder.
#include <set>
#include <sstream>

#include "desk.hpp"

namespace recovery {
namespace later {

struct Order {
    timestamp time;
    std::string venue;  // gained
    int id = 0;
    int qty = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, venue, id, qty))

}  // namespace later

namespace {

timestamp second(int count) { return timestamp{count * 1s}; }

// As in "unacked 1 at 15": the rule, the first event's id, and the second.
std::string summary_of(const site& place) {
    std::string summary;
    std::istringstream lines{place.alerts()};
    for (std::string line; std::getline(lines, line);) {
        const auto after = [&](std::string_view mark, char end, std::size_t from = 0) {
            const std::size_t start = line.find(mark, from) + mark.size();
            return line.substr(start, line.find_first_of(std::string{end} + '}', start) - start);
        };
        summary += fmt::format("{} {} at {}; ", after(R"("rule":")", '"'), after(R"("id":)", ',', line.find("steps")),
                               std::stoll(after(R"("id":")", '"').substr(0, 16), nullptr, 16) / 1'000'000'000);
    }
    return summary;
}

TEST_CASE_FIXTURE(site, "a changed duration neither doubles nor loses a match of the replay") {
    host& old = reboot();
    old.start(any_detector{unacked(old.ear, 5s)});
    old.safe->push(std::vector<message>{Order{second(10), 1}, Order{second(13), 2}});
    old.safe->advance_to(second(16));
    old.safe->commit();
    REQUIRE_EQ(summary_of(*this), "unacked 1 at 15; ");

    SUBCASE("longer, so that it would fire again, even after further restarts") {
        for (int restarts = 0; restarts < 3; ++restarts) {
            host& next = reboot();
            next.start(any_detector{unacked(next.ear, 20s)});
            if (restarts == 1) next.safe->close();
        }
        process->safe->advance_to(second(100));
        process->safe->commit();
        CHECK_EQ(summary_of(*this), "unacked 1 at 15; unacked 2 at 33; ");
    }
    SUBCASE("shorter, so that another falls due among the inputs that were dealt with") {
        for (int restarts = 0; restarts < 2; ++restarts) {
            host& next = reboot();
            next.start(any_detector{unacked(next.ear, 2s)});
            CHECK_EQ(summary_of(*this), "unacked 1 at 15; unacked 2 at 15; ");
        }
    }
    SUBCASE("the same, under a new name") {
        options.restore.renamed = {{"unacked", "silent"}};
        host& next = reboot();
        next.start(any_detector{unacked(next.ear, 5s, "silent")});
        next.safe->advance_to(second(100));
        next.safe->commit();
        CHECK_EQ(summary_of(*this), "unacked 1 at 15; silent 2 at 18; ");
    }
    SUBCASE("the same, for an event that has gained a field") {
        const std::string line = process->ear.heard.at(0);
        host& next = reboot();
        std::string id_now;
        engine detector{rule("unacked", sequence(event<later::Order, "order">, not_within(5s, ack)))
                            .per(field<&later::Order::id, &Ack::id>)
                            .then([&](const auto& m) {
                                next.ear.outlets[0](m);
                                id_now = next.home.id_of(m).text();
                            })};
        const durable::engine<later::Order, Ack> safe{next.home, detector};
        CHECK_EQ(summary_of(*this), "unacked 1 at 15; ");
        CHECK_EQ(id_now, line.substr(std::string_view{R"({"id":")"}.size(), 32));
    }
}

TEST_CASE_FIXTURE(site, "a changed threshold adds what is new, and withdraws nothing") {
    const auto start = [&](int margin) {
        host& next = reboot();
        next.start(any_detector{large(next.ear, margin)});
    };
    start(5);
    process->safe->load(Limit{0});
    process->safe->push(std::vector<message>{Order{second(1), 1, 3}, Order{second(1), 2, 9}});
    process->safe->commit();
    start(0);
    CHECK_EQ(summary_of(*this), "large 2 at 1; large 1 at 1; ");
    start(100);
    CHECK_EQ(summary_of(*this), "large 2 at 1; large 1 at 1; ");
}

TEST_CASE_FIXTURE(site, "ids are unique, and do not depend on the other rules") {
    const std::vector<input> script = script_of(3, 200);
    reboot().start();
    process->run(script, script.size());
    const std::vector<std::string> before = process->ear.heard;
    std::set<std::string> ids;
    for (const std::string& line : before) ids.insert(line.substr(0, line.find(',')));
    CHECK_EQ(ids.size(), before.size());

    listener ear;
    any_detector alone{unacked(ear, 1s, "another"), unacked(ear)};
    for (const input& each : script) give(each, alone, alone);
    const auto of_unacked = [](std::vector<std::string> lines) {
        std::erase_if(lines, [](const std::string& line) { return line.find(R"("unacked")") == line.npos; });
        return lines;
    };
    REQUIRE_GT(of_unacked(before).size(), 10);
    CHECK(of_unacked(ear.heard) == of_unacked(before));
}

TEST_CASE_FIXTURE(site, "a new or changed rule warms up from as much of the journal as is kept, in silence") {
    bool reaches = false;
    SUBCASE("a new rule, with a long reach") { options.reach = 1h, reaches = true; }
    SUBCASE("with none") {}
    host& old = reboot();
    old.start(any_detector{large(old.ear), unacked(old.ear, 1h, "changed")});
    old.safe->load(Limit{5});
    for (const int time : {10, 20, 30, 40}) {
        old.safe->push(Order{second(time), time == 30 ? 20 : time, 9});
        old.safe->take_snapshot();
    }
    settle();
    const std::string before = summary_of(*this);

    const auto upgrade = [&] {
        host& next = reboot();
        next.start(any_detector{large(next.ear), repeated(next.ear, "new"), repeated(next.ear, "changed")});
    };
    CHECK_THROWS_AS(upgrade(), durable::snapshot_error);
    options.warm_up = {"new", "changed", "nothing"};
    CHECK_EQ(error_of(upgrade), has("\"nothing\", which the engine lacks"));
    options.warm_up.pop_back();
    upgrade();
    CHECK(process->safe->recovery().warmed == options.warm_up);
    CHECK(process->safe->recovery().warmed_since == (reaches ? std::nullopt : std::optional{second(30)}));
    CHECK(process->ear.heard.empty());
    CHECK(process->ear.heard_again.empty());
    CHECK_EQ(process->ear.total, 4);

    upgrade();
    CHECK(process->safe->recovery().warmed.empty());
    process->ear.total = 0;
    process->safe->push(std::vector<message>{Order{second(50), 10, 9}, Order{second(50), 20, 9}});
    process->safe->commit();
    CHECK_EQ(summary_of(*this),
             before + (reaches ? "large 10 at 50; new 10 at 50; changed 10 at 50; " : "large 10 at 50; ") +
                 "large 20 at 50; ");
}

TEST_CASE_FIXTURE(site, "a rule that is added while the engine runs is covered by a snapshot") {
    host& old = reboot();
    old.start(any_detector{});
    old.safe->push(Order{second(1), 1});
    old.detector.add(unacked(old.ear));
    old.safe->push(Order{second(2), 2});
    old.safe->commit();

    settle();
    const std::vector<std::string> snapshots = disk.ending_with(".snapshot");
    disk.overwrite(snapshots.at(1), "rot");
    const auto restart = [&] {
        host& next = reboot();
        next.start(any_detector{unacked(next.ear)});
    };
    SUBCASE("and by a second") {
        restart();
        process->safe->advance_to(second(100));
        process->safe->commit();
        CHECK_EQ(summary_of(*this), "unacked 2 at 7; ");
    }
    SUBCASE("without which recovery is refused") {
        disk.overwrite(snapshots.at(0), "rot");
        CHECK_EQ(error_of(restart), has("no snapshot that can be read"));
    }
}

}  // namespace
}  // namespace recovery
