// Real files, real child processes and real SIGKILL.
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <vigil/durable/sqlite.hpp>

#include "desk.hpp"

namespace recovery {
namespace {

struct sql_site : real_site {
    std::string run_sql(const char* statements) const {
        sqlite3* database = nullptr;
        sqlite3_open((path / "alerts.db").c_str(), &database);
        std::string lines;
        const auto add = [](void* to, int, char** values, char**) {
            static_cast<std::string*>(to)->append(values[0]) += '\n';
            return 0;
        };
        CHECK_EQ(sqlite3_exec(database, statements, add, &lines, nullptr), SQLITE_OK);
        sqlite3_close(database);
        return lines;
    }

    void add_table(host& process) const {
        process.ear.outlets.push_back(process.home.add_output("table", durable::sqlite_table(path / "alerts.db")));
    }
};

TEST_CASE_FIXTURE(sql_site, "a process that is killed again and again puts out each match once") {
    const std::vector<input> script = script_of(11, 300);
    const unbroken_run expected{script};
    const durable::folder_options options{.commit_every = 1ms, .snapshot_bytes = 4000};
    std::mt19937 random{1};

    // Each life says when it has recovered, and is then killed within a few milliseconds. Some are not waited for.
    for (std::size_t life = 1; life <= 20; ++life) {
        int news[2];
        REQUIRE_EQ(::pipe(news), 0);
        const pid_t child = ::fork();
        REQUIRE_GE(child, 0);
        if (child == 0) {
            const doctest::String problem = error_of([&] {
                host process{path, options};
                add_table(process);
                process.start();
                ::close(news[1]);
                for (std::size_t end = 1; end <= life * 15; ++end) process.run(script, end);
                for (;;) ::pause();
            });
            fmt::print(stderr, "{}\n", problem.c_str());
            ::_exit(1);
        }
        ::close(news[1]);
        if (char nothing = 0; life % 3 != 0) CHECK_EQ(::read(news[0], &nothing, 1), 0);
        ::close(news[0]);
        std::this_thread::sleep_for(random() % 20'000 * 1us);
        ::kill(child, SIGKILL);
        int status = 0;
        ::waitpid(child, &status, 0);
        REQUIRE(WIFSIGNALED(status));
    }

    host last{path, options};
    add_table(last);
    CHECK_GT(last.start().acknowledged().number, 0);
    last.run(script, script.size());
    CHECK_EQ(text_of(path / "alerts.jsonl"), expected.lines_before(script.size()));
    CHECK_EQ(run_sql("SELECT json FROM matches ORDER BY number"), expected.lines_before(script.size()));
    CHECK(std::cmp_equal(last.ear.total, expected.matches.size()));
}

TEST_CASE_FIXTURE(real_site, "a folder is opened once at a time, and a copy of it goes its own way") {
    const std::vector<input> script = script_of(12, 60);
    const durable::folder_options options{.commit_every = std::nullopt, .lock_patience = 0ms};
    const auto finish = [&](const std::filesystem::path& where) {
        host process{where, options};
        process.start();
        process.run(script, script.size());
        return text_of(where / "alerts.jsonl");
    };
    {
        host first{path, options};
        first.start();
        first.run(script, 30);
        CHECK_EQ(error_of([&] { finish(path); }), has("another durable engine has this folder open"));
    }
    std::filesystem::copy(path, root / "copy");
    const std::string expected = unbroken_run{script}.lines_before(script.size());
    CHECK_EQ(finish(path), expected);
    CHECK_EQ(finish(root / "copy" / ""), expected);
    CHECK_EQ(error_of([&] { finish(path / "alerts.jsonl"); }), has("alerts.jsonl"));
}

TEST_CASE_FIXTURE(sql_site, "rows that a consumer has deleted do not come back") {
    const auto start = [&](const auto& work) {
        host process{path, {.commit_every = std::nullopt}};
        add_table(process);
        work(process.start());
    };
    start([](safe_engine& safe) {
        safe.push(std::vector<Order>{{timestamp{1s}, 1}, {timestamp{9s}, 2}});
        safe.commit();
    });
    CHECK_EQ(run_sql("SELECT rule FROM matches; DELETE FROM matches"), "unacked\n");
    start([](safe_engine&) {});
    CHECK_EQ(run_sql("SELECT count(*) FROM matches"), "0\n");
}

// A value that cannot be saved in a child process, as if another thread had held its lock at the fork.
struct homebound {
    pid_t home = ::getpid();

    void persist(auto&) const {
        while (::getpid() != home) ::pause();
    }
};

TEST_CASE_FIXTURE(real_site, "a child that hangs is given up, and the engine writes the snapshot itself") {
    std::vector<std::string> notices;
    durable::folder_options options{.commit_every = std::nullopt, .fork_patience = 1s};
    options.restore.notify = [&](const std::string& notice) { notices.push_back(notice); };
    homebound stubborn;
    {
        host process{path, options};
        safe_engine& safe = process.safe.emplace(process.home, process.detector, stubborn);
        safe.push(Ack{timestamp{1s}, 1});
        safe.await_snapshot();
    }
    CHECK_EQ(doctest::String{notices.at(0).c_str()}, has("took too long"));
    host process{path, options};
    CHECK_EQ(process.start().recovery().replayed, 0);
    CHECK(process.safe->now() == timestamp{1s});
}

TEST_CASE_FIXTURE(real_site, "a snapshot's file is replaced whole") {
    std::filesystem::create_directories(root);
    for (int value : {1, 2}) {
        const durable::snapshot taken = durable::save(durable::named("value", value));
        taken.write(root / "one");
        CHECK_EQ(text_of(root / "one"), taken.bytes());
        CHECK_EQ(error_of([&] { taken.write(root / "absent" / "one"); }), has("absent/one"));
    }
    CHECK_EQ(std::distance(std::filesystem::directory_iterator{root}, {}), 1);
}

}  // namespace
}  // namespace recovery
