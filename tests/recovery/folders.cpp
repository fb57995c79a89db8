// What a durable engine promises its host, and what it makes of a folder that has been tampered with.
#include <vigil/record/journal.hpp>

#include "desk.hpp"

namespace recovery {
namespace {

// It has two snapshots, and several commits after each.
struct used_site : site {
    std::vector<input> script = without_changes_by_hand(script_of(7, 90));
    unbroken_run expected{script};
    std::vector<std::string> snapshots;
    std::vector<std::string> segments;

    used_site() {
        reboot().start();
        for (std::size_t end = 10; end <= 80; end += 10) {
            process->run(script, end);
            if (end % 30 == 0) process->safe->take_snapshot();
        }
        settle();
        snapshots = disk.ending_with(".snapshot");
        segments = disk.ending_with(".journal");
        REQUIRE_EQ(snapshots.size(), 2);
        REQUIRE_EQ(segments.size(), 2);
    }

    static std::vector<input> without_changes_by_hand(std::vector<input> inputs) {
        for (input& each : inputs) each.what = each.what == input::kind::by_hand ? input::kind::stamped : each.what;
        return inputs;
    }

    void lose(const std::string& name) {
        disk.remove(name);
        settle();
    }

    void flip(const std::string& name, std::size_t offset) {
        std::string bytes = disk.bytes_of(name);
        bytes.at(offset) ^= 1;
        disk.overwrite(name, bytes);
    }

    doctest::String refusal() {
        return error_of([&] { reboot().start(); });
    }

    void check_that_it_finishes() {
        reboot().start();
        CHECK_EQ(process->safe->acknowledged().number, 80);
        process->run(script, script.size());
        CHECK_EQ(alerts(), expected.lines_before(script.size()));
    }
};

TEST_CASE_FIXTURE(used_site, "stray files are left alone") {
    const std::string strays[] = {"/state/notes.txt",       "/state/vigil-",      "/state/0000000009.snapshot",
                                  "/state/vigil-9.journal", segments[1] + ".bak", "/state/vigil-x.journal.partial"};
    for (const std::string& name : strays) disk.overwrite(name, "mine");
    check_that_it_finishes();
    process->safe->close();
    for (const std::string& name : strays) CHECK_EQ(disk.bytes_of(name), "mine");
}

TEST_CASE_FIXTURE(used_site, "the snapshot before and the journal serve") {
    SUBCASE("for one that is damaged") { flip(snapshots[1], 50); }
    SUBCASE("for one that is missing") { lose(snapshots[1]); }
    const std::size_t expected_notices = disk.size(snapshots[1]) ? 1 : 0;
    check_that_it_finishes();
    CHECK_EQ(notices.size(), expected_notices);
    CHECK_GT(process->safe->recovery().replayed, 45);
}

TEST_CASE_FIXTURE(used_site, "a folder that lacks what was acknowledged is refused, and left as it is") {
    site other;
    other.reboot().start();
    other.process->run(script, 60);
    for (int count = 0; count < 2; ++count) other.process->safe->take_snapshot();

    const char* problem = "is from another folder";
    SUBCASE("the last segment") { lose(segments[1]), problem = "it is missing"; }
    SUBCASE("it and its snapshot") { lose(segments[1]), lose(snapshots[1]), problem = "it is missing"; }
    SUBCASE("both snapshots") { lose(snapshots[0]), lose(snapshots[1]), problem = "no snapshot"; }
    SUBCASE("another's segment") { disk.overwrite(segments[1], other.disk.bytes_of(segments[1])); }
    SUBCASE("another's snapshot") { disk.overwrite(snapshots[1], other.disk.bytes_of(snapshots[1])); }
    SUBCASE("another program's file") { disk.overwrite(segments[1], "text"), problem = "not from the folder"; }
    SUBCASE("a renamed segment") { disk.overwrite(segments[1], disk.bytes_of(segments[0])), problem = "renamed"; }
    SUBCASE("damage before a later commit") {
        flip(segments[1], disk.bytes_of(segments[1]).find("DATA") + 40);
        problem = "among inputs that were acknowledged";
    }
    SUBCASE("the end of an earlier segment") {
        lose(snapshots[1]);
        flip(segments[0], disk.bytes_of(segments[0]).size() - 1);
        problem = "later files follow it";
    }
    const std::string last = disk.bytes_of(segments[1]);
    const std::vector<std::string> names = disk.ending_with("");
    CHECK_EQ(refusal(), has(problem));
    CHECK_EQ(disk.bytes_of(segments[1]), last);
    CHECK(disk.ending_with("") == names);
}

TEST_CASE_FIXTURE(used_site, "a file output that is not the folder's own is refused") {
    const std::string name = "/state/alerts.jsonl";
    const std::string own = alerts();
    SUBCASE("gone") {
        lose(name);
        CHECK_EQ(refusal(), has("it has 0 bytes"));
    }
    for (const std::string& foreign : {own + "{}\n", std::string(own.size(), 'x')}) {
        disk.overwrite(name, foreign);
        CHECK_EQ(refusal(), has("what this folder did not write"));
        CHECK_EQ(alerts(), foreign);
    }
}

TEST_CASE_FIXTURE(site, "an output that is left out of one run gets its matches in the next") {
    std::vector<std::string> list;
    const auto start_with_list = [&] {
        host& next = reboot();
        next.ear.outlets.push_back(next.home.add_output("list", std::make_unique<list_output>(list)));
        next.start();
    };
    start_with_list();
    process->safe->push(Order{timestamp{1s}, 1});
    process->safe->advance_to(timestamp{9s});
    CHECK(list.empty());
    process->safe->commit();
    const std::vector<std::string> whole = std::exchange(list, {});

    reboot().start();
    CHECK_EQ(doctest::String{notices.at(0).c_str()}, has("\"list\" was not added"));
    for (int count = 0; count < 3; ++count) process->safe->take_snapshot();
    start_with_list();
    CHECK(list == whole);

    list.emplace_back("one too many");
    CHECK_EQ(error_of(start_with_list), has("holds 2 matches, and this folder gave it 1"));
}

TEST_CASE_FIXTURE(site, "a failure of the disk stops the engine, and what was acknowledged stays") {
    safe_engine& safe = reboot().start();
    safe.push(Ack{timestamp{1s}, 1}, durable::resume_at{7, "feed A"});
    safe.commit();
    safe.push(Ack{timestamp{2s}, 2}, durable::resume_at{"feed B"});
    disk.fail_at_step(1, false);
    CHECK_EQ(error_of([&] { safe.commit(); }), has("No space left"));
    CHECK_EQ(error_of([&] { safe.push(Ack{timestamp{3s}, 3}); }), has("No space left"));
    CHECK_EQ(error_of([&] { safe.close(); }), has("No space left"));
    CHECK(reboot().start().acknowledged() == durable::source_position{1, 7, "feed A"});
}

TEST_CASE_FIXTURE(site, "a range is taken whole, and its errors come after it") {
    safe_engine& safe = reboot().start();
    const std::vector<Ack> acks{{timestamp{5s}, 1}, {timestamp{1s}, 2}, {timestamp{2s}, 3}, {timestamp{6s}, 4}};
    CHECK_EQ(error_of([&] { safe.push(acks, durable::resume_at{4}); }), has("(and 1 more)"));
    safe.commit();
    CHECK(reboot().start().acknowledged() == durable::source_position{4, 4});
    CHECK_EQ(process->safe->recovery().errors, 2);
    CHECK(process->safe->now() == timestamp{6s});
}

TEST_CASE_FIXTURE(site, "what a handler pushes is not journalled, since a replay calls the handler again") {
    const auto start = [&] {
        host& next = reboot();
        next.detector.add(unacked(next.ear));
        next.detector.on_late([&](const late_event& late) {
            if (next.home.replaying()) return next.detector.push(Order{late.engine_time(), 9});
            next.safe->push(Order{late.engine_time(), 9});
            CHECK_EQ(error_of([&] { next.safe->commit(); }), has("cannot be done from a callback"));
        });
        next.safe.emplace(next.home, next.detector);
    };
    start();
    process->safe->push(std::vector<Ack>{{timestamp{5s}, 1}, {timestamp{1s}, 2}});
    process->safe->commit();
    start();
    CHECK_EQ(process->detector.pending_attempts(), 1);
}

TEST_CASE_FIXTURE(site, "a segment is a journal like any other") {
    reboot().start().push(Ack{timestamp{5s}, 1});
    process->safe->commit();
    auto entries = record::read_journal<Ack>(record::source::text(disk.bytes_of(disk.ending_with(".journal").back())));
    CHECK_EQ(std::get<Ack>(*entries.next()).id, 1);
    CHECK_FALSE(entries.next());
}

}  // namespace
}  // namespace recovery
