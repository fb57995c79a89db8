#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <vigil/record/csv.hpp>

#include "orders.hpp"

using namespace orders;
using doctest::Contains;

namespace {

run_result morning_result() { return run(morning(), unacked(500ms)); }

doctest::String failure_of(const verdict& result) { return result ? "passed" : result.message().c_str(); }

auto read_orders(const char* rows) {
    return record::read_csv<Order>(record::source::text(std::string{"time,id,qty\n"} + rows, "orders.csv"));
}

constexpr const char* two_orders = "2024-03-20T09:30:00Z,1,100\n2024-03-20T09:31:00Z,2,100\n";
constexpr const char* two_orders_reversed = "2024-03-20T09:31:00Z,2,100\n2024-03-20T09:30:00Z,1,100\n";
constexpr timestamp half_past_nine = std::chrono::sys_days{2024y / 3 / 20} + 9h + 30min;

std::vector<std::string> keys_of(const std::vector<alert>& alerts) {
    std::vector<std::string> keys(alerts.size());
    std::ranges::transform(alerts, keys.begin(), &alert::key);
    return keys;
}
using keys = std::vector<std::string>;

// An engine with unacked(500ms), and its alerts.
struct Watcher {
    std::vector<alert> alerts;
    decltype(engine{unacked(1ms).then(vigil::testing::detail::collect_into{})}) detector{
        unacked(500ms).then(vigil::testing::detail::collect_into{&alerts})};
};

}  // namespace

TEST_SUITE("expectations") {
    TEST_CASE("on matches and on their absence") {
        const run_result result = morning_result();
        CHECK(result.matched());
        CHECK(result.matched_times(2));
        CHECK(result.matched_at(700ms, 800ms));
        CHECK(result.of_rule("unacked").for_key(3).matched_at(timestamp{800ms}));
        CHECK(result.for_key(1).never_matched());

        CHECK_FALSE(result.never_matched());
        CHECK_FALSE(result.matched_times(1));
        CHECK_FALSE(result.matched_at(700ms));
        CHECK_FALSE(result.matched_at(800ms, 700ms));
    }

    TEST_CASE("a failure tells what ended the key's attempts, and nothing of other keys") {
        const auto text = failure_of(morning_result().for_key(1).matched_at(500ms));
        CHECK(text == Contains{"expected 1 match at 1970-01-01T00:00:00.500000000Z for 1, found no match"});
        CHECK(text == Contains{"forbidden by"});
        CHECK(text != Contains{"id=2"});
    }

    TEST_CASE("a failure lists the matches that were not wanted") {
        CHECK(failure_of(morning_result().never_matched()) ==
              Contains{"found 2 matches\n  unacked at 1970-01-01T00:00:00.700000000Z for 2: order="});
    }

    TEST_CASE("several rules run together, and are told apart by name") {
        auto patient = unacked(1s);
        patient.name = "patient";
        const run_result result = run(morning(), unacked(500ms), patient);
        CHECK(result.matched_at(700ms, 800ms, 1300ms));
        CHECK(result.of_rule("patient").matched_at(1300ms));
        CHECK(failure_of(result.of_rule("patient").for_key(2).matched()) != Contains{"rule \"unacked\""});
    }

    TEST_CASE("a misspelt rule or key cannot pass for the absence of a match") {
        const run_result result = morning_result();
        CHECK_THROWS_WITH((void)result.of_rule("unaked"), "this run has no rule \"unaked\"");
        CHECK_THROWS_WITH((void)result.for_key(9), "no event of this run has the key 9");
        CHECK_THROWS_WITH((void)result.for_key(9, "IBM"), "no event of this run has the key (9, IBM)");
    }
}

// CTest runs it by name, and reads what it prints.
TEST_CASE("fails on purpose" * doctest::skip()) { CHECK(morning_result().for_key(4).matched()); }

TEST_SUITE("timelines") {
    TEST_CASE("at() stamps an event that has a time member, and carries the time of one that has none") {
        CHECK(at(5s, Order{}).event.time == timestamp{5s});
        struct Unstamped {};
        CHECK(at(5s, Unstamped{}).time == timestamp{5s});
    }

    TEST_CASE("a capture's clock stops at its last row, unless quiet follows") {
        const timeline capture{read_orders(two_orders)};
        CHECK(keys_of(alerts_of(capture, unacked(500ms))) == keys{"1"});
        CHECK(keys_of(alerts_of(capture.followed_by(499ms), unacked(500ms))) == keys{"1"});
        CHECK(keys_of(alerts_of(capture.followed_by(500ms), unacked(500ms))) == keys{"1", "2"});
        CHECK(alerts_of(timeline{read_orders("")}.followed_by(1s), unacked(500ms)).empty());
    }

    TEST_CASE("a row out of order is named") {
        CHECK_THROWS_WITH(timeline{read_orders(two_orders_reversed)},
                          Contains{"orders.csv: line 3: this time is before"});
        CHECK_THROWS_WITH((void)alerts_of(read_orders(two_orders_reversed), unacked(1s)),
                          Contains{"orders.csv: line 3: a late"});
    }
}

TEST_SUITE("golden files") {
    const std::filesystem::path folder = VIGIL_SCRATCH_DIR "/golden";

    TEST_CASE("a missing one fails until an update creates it") {
        std::filesystem::remove_all(folder);
        const auto file = folder / "morning.txt";
        const run_result result = morning_result();
        CHECK(failure_of(result.agrees_with(file, golden_mode::check)) == Contains{"run with VIGIL_UPDATE_GOLDEN=1"});
        CHECK(result.agrees_with(file, golden_mode::update));
        CHECK(result.agrees_with(file, golden_mode::check));

        const auto text = failure_of(result.for_key(3).agrees_with(file, golden_mode::check));
        CHECK(text == Contains{"- line 1: unacked at 1970-01-01T00:00:00.700000000Z for 2"});
        CHECK(text == Contains{"attempt for 3"});
    }

    TEST_CASE("a difference has only the lines that changed") {
        const auto file = folder / "letters.txt";
        REQUIRE(agrees_with_golden("a\r\nb\r\nc\r\n", file, golden_mode::update));
        const auto check = [&](const char* text) {
            return failure_of(agrees_with_golden(text, file, golden_mode::check));
        };
        CHECK(check("a\nb\nc") == "passed");
        CHECK(check("a\nB\nc\nc\n") == Contains{"=1\n- line 2: b\n+ line 2: B\n+ line 4: c\n"});
        CHECK(check("a\nc\nb\n") == Contains{"another order, from here:\n- line 2: b\n+ line 2: c\n"});
        CHECK(check(std::string(100, '\n').c_str()) == Contains{"... and 63 more"});
    }

    TEST_CASE("the switch is in the environment") {
        setenv("VIGIL_UPDATE_GOLDEN", "1", 1);
        CHECK(golden_mode_from_environment() == golden_mode::update);
        setenv("VIGIL_UPDATE_GOLDEN", "0", 1);
        CHECK(golden_mode_from_environment() == golden_mode::check);
    }
}

TEST_SUITE("back-tests") {
    TEST_CASE("every combination has a row") {
        const auto table =
            backtest(morning(), unacked, axis{"patience", {50ms, 500ms, 1000ms}}, axis{"least", {1, 100}});
        CHECK(to_string(table) ==
              "patience  least  matches  keys\n"
              "    50ms      1        4     4\n"
              "    50ms    100        3     3\n"
              "   500ms      1        3     3\n"
              "   500ms    100        2     2\n"
              "  1000ms      1        2     2\n"
              "  1000ms    100        1     1\n");
        CHECK(table.rows[3].parameters == std::tuple{500ms, 100});
        CHECK(keys_of(table.rows[3].alerts) == keys{"2", "3"});
    }

    TEST_CASE("a reader, which can be read only once, serves them all") {
        const auto table =
            backtest(read_orders(two_orders), unacked, axis{"patience", {1000ms, 2000ms}}, axis{"least", {1}});
        REQUIRE(table.rows.size() == 2);
        CHECK(table.rows[0].alerts.at(0).time == half_past_nine + 1s);
        CHECK(table.rows[1].alerts.at(0).time == half_past_nine + 2s);
    }

    TEST_CASE("an error on another thread reaches the caller") {
        const timeline backwards{at(2s, Order{}), at(1s, Ack{})};
        CHECK_THROWS_AS((void)backtest(backwards, unacked, axis{"patience", {1ms, 2ms}}, axis{"least", {1}}), error);
    }

    TEST_CASE("two versions differ in alerts that appear, go and move") {
        const comparison changes = compare(morning(), unacked(500ms), unacked(1s, 1));
        CHECK(keys_of(changes.appeared) == keys{"4"});
        CHECK(keys_of(changes.gone) == keys{"2"});
        CHECK(keys_of(changes.moved) == keys{"3"});
        CHECK(failure_of(changes.unchanged()) ==
              Contains{"1 appeared, 1 gone, 1 moved, 0 kept\n+ unacked at 1970-01-01T00:00:01.400000000Z for 4"});

        const comparison none = compare(read_orders(two_orders), unacked(500ms), unacked(500ms, 1));
        CHECK(none.unchanged());
        CHECK(none.kept == 1);
    }
}

TEST_SUITE("replay") {
    TEST_CASE_FIXTURE(Watcher, "a range is half open, and the clock goes to its end") {
        CHECK(replay(detector, morning(), {.from = timestamp{300ms}, .to = timestamp{900ms}}) == 2);
        CHECK(keys_of(alerts) == keys{"3"});
        CHECK(detector.now() == timestamp{900ms});
    }

    TEST_CASE_FIXTURE(Watcher, "a time of day is on the first day, and the clock never passes the recording's end") {
        CHECK(replay(detector, read_orders(two_orders), {.from = time_of_day{9h + 31min}, .to = time_of_day{16h}}) ==
              1);
        CHECK(detector.now() == half_past_nine + 1min);
    }

    TEST_CASE_FIXTURE(Watcher, "options that cannot be right are refused") {
        CHECK_THROWS_WITH(replay(detector, morning(), {.from = timestamp{1s}, .to = timestamp{1s}}),
                          Contains{"the time range is empty"});
        CHECK_THROWS_WITH(replay(detector, morning(), {.speed = 0}), "a replay's speed must be more than 0");
    }

    TEST_CASE_FIXTURE(Watcher, "at a multiple of real time, events and the deadlines between them wait their turn") {
        std::string waits;
        const auto note = [&](std::chrono::nanoseconds elapsed) {
            waits += fmt::format("{}:{} ", elapsed / 1ms, alerts.size());
        };
        replay(detector, morning(), {.from = timestamp{200ms}, .speed = 10, .wait_until = note});
        CHECK(waits == "0:0 10:0 20:0 50:0 60:1 70:2 480:2 ");
    }

    TEST_CASE_FIXTURE(Watcher, "a terminal gets a bar, which is erased at the end") {
        const int screen = posix_openpt(O_RDWR | O_NOCTTY);
        REQUIRE(unlockpt(screen) == 0);
        std::FILE* terminal = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
        replay(detector, morning(), {.progress = terminal});
        std::fclose(terminal);

        std::string shown;
        for (char letter = 0; read(screen, &letter, 1) == 1;) shown += letter;
        close(screen);
        CHECK(shown == "\r\x1b[K[........................]   0%  1970-01-01 00:00:00  0 events\r\x1b[K");
    }

    TEST_CASE_FIXTURE(Watcher, "a file gets none") {
        std::FILE* log = std::tmpfile();
        replay(detector, morning(), {.progress = log});
        CHECK(std::ftell(log) == 0);
        std::fclose(log);
    }

    TEST_CASE("the bar shows the share of the time range, if its end is known") {
        using vigil::testing::detail::progress_bar;
        CHECK(progress_bar{nullptr, half_past_nine, half_past_nine + 4min}.line(half_past_nine + 1min, 7) ==
              "[######..................]  25%  2024-03-20 09:31:00  7 events");
        CHECK(progress_bar{nullptr, half_past_nine, std::nullopt}.line(half_past_nine + 1min, 7) ==
              "[#.......................]  2024-03-20 09:31:00  7 events");
    }
}
