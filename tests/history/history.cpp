#include <sqlite3.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>
#include <thread>
#include <vigil/history.hpp>

#include "engine/muting.hpp"
#include "subscription/events.hpp"

using namespace shop;

namespace {

using Store = history::store<Order, Iceberg, Ack>;

std::string bytes_of(const std::filesystem::path& file) {
    std::ifstream in{file, std::ios::binary};
    return {std::istreambuf_iterator<char>{in}, {}};
}

// Another program's connection.
class Shell {
public:
    explicit Shell(const std::filesystem::path& file) { sqlite3_open(file.c_str(), &handle_); }
    Shell(const Shell&) = delete;
    ~Shell() { sqlite3_close(handle_); }

    std::string operator()(const std::string& sql) const {
        std::string rows;
        const auto add_row = [](void* out, int count, char** values, char**) {
            for (int i = 0; i < count; ++i)
                (*static_cast<std::string*>(out) += values[i] != nullptr ? values[i] : "NULL") +=
                    i + 1 < count ? '|' : ' ';
            return 0;
        };
        REQUIRE_MESSAGE(sqlite3_exec(handle_, sql.c_str(), add_row, &rows, nullptr) == SQLITE_OK,
                        std::string{sqlite3_errmsg(handle_)});
        return rows;
    }

private:
    sqlite3* handle_ = nullptr;
};

struct Folder {
    std::filesystem::path folder = std::filesystem::temp_directory_path() / fmt::format("vigil-history-{}", getpid());
    std::filesystem::path file = folder / "day.db";

    Folder() { std::filesystem::create_directories(folder); }
    Folder(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(folder); }
};

std::string numbers(const std::vector<Store::entry>& entries) {
    std::string all;
    for (const auto& each : entries) all += fmt::format("{}{}", all.empty() ? "" : " ", each.number());
    return all;
}

std::string failure(const std::function<void()>& action) { return refusal(action, error_kind::storage); }

const history::options by_order{.correlations = {{"order", {"Message.id"}}}};

const Order full{
    {at(1), 7},          "eu/de", 0.1, UINT64_MAX, Side::sell, true, {3}, 2s, Venue{{'X', 'N', 'Y', 'S'}, -1.5},
    {{"A", 1}, {"B", 2}}};

// As format-1.sql has it.
void keep_a_morning(const Store& log) {
    engine detector{history::keep_events(log), acked().with_action(history::keep_in(log))};
    detector.push(full);
    detector.push(Iceberg{{{at(2), 8}, "", 20, 5, Side::cross}, 1});
    detector.push(std::vector<Ack>{{{at(3), 7}, 1}, {{at(4), 8}, 1}, {{at(5), 7}, 2}});
}

void check_the_morning(const Store& log) {
    CHECK(numbers(log.find(everything())) == "1 2 3 4 5 6");
    CHECK(numbers(log.find(events_of<Order>())) == "1 2");
    CHECK(numbers(log.find(events_of("Ack"), {.from = at(4)})) == "4 5");
    CHECK(numbers(log.find(all_events(), {.from = at(2), .to = at(4)})) == "2 3");
    CHECK(numbers(log.find(all_events().where("priority", "==", 1))) == "2 3 4");
    CHECK(numbers(log.find(all_events().where(where("life", ">", 1s) && where("hidden", "==", true) &&
                                              where("time", "<", at(2))))) == "1");
    CHECK(numbers(log.find(everything(), {.about = {{"order", 7}}})) == "1 3 5 6");
    CHECK(numbers(log.find(everything(), {.about = {{"order", 7.5}}})).empty());
    CHECK(numbers(log.find(all_events(), {.about = {{"order", 7}}, .newest_first = true, .after = 5, .limit = 1})) ==
          "3");
    CHECK(numbers(log.find(everything(), {.after = 2, .limit = 2})) == "3 4");
    CHECK(numbers(log.find(
              matches_of("acked").where(where("ack.priority", "==", 2) && where("order.side", "==", "sell")))) == "6");
    CHECK(numbers(log.find(all_matches().where(where("ack.priority", "==", 1) || where("key", "!=", "7") ||
                                               where("rule", "==", "x"))))
              .empty());

    const auto found = log.find(everything());
    REQUIRE(found.size() == 6);
    CHECK(detail::printed(found[0].get<Order>()) == detail::printed(full));
    CHECK(found[0].get<Order>().lots.count == 3);
    CHECK(found[1].get<Iceberg>().side == Side::cross);
    CHECK_FALSE(found[1].get<Iceberg>().venue.has_value());
    CHECK(fmt::format("{}", found[2]) ==
          "Ack at 1970-01-01T00:00:03.000000000Z: {time=1970-01-01T00:00:03.000000000Z, id=7, priority=1}");
    CHECK(found[5].name() == "acked");
    CHECK(found[5].key() == "7");
    CHECK(found[5].time() == at(5));
    CHECK(detail::printed(*found[5][order]) == detail::printed(full));
    CHECK(found[5][ack]->priority == 2);
}

}  // namespace

TEST_CASE_FIXTURE(Folder, "old inputs that warm a rule up are not kept again") {
    const Store log{file};
    engine detector{support::muting{}, history::keep_events(log), acked().with_action(history::keep_in(log))};
    detector.push(full);
    detector.push(std::vector<Ack>(2, Ack{{at(2), 7}}));
    CHECK(log.find(everything()).empty());
}

TEST_CASE_FIXTURE(Folder, "events and matches are found by type, time, content and correlation") {
    const Store log{file, by_order};
    keep_a_morning(log);
    check_the_morning(log);
    CHECK(Shell{file}("SELECT id, topic, qty, side, \"venue.code\", route FROM event_Order") ==
          "7|eu/de|18446744073709551615|sell|XNYS|2 ");

    const auto said = [&](const interest<>& wanted, const history::scope& within = {}) {
        return refusal([&] { static_cast<void>(log.find(wanted, within)); });
    };
    CHECK_SAYS(said(events_of("Ack").where("price", ">", 1)), "no field \"price\"");
    CHECK_SAYS(said(matches_of("nacked")), "no rule \"nacked\"; there are: acked");
    CHECK_SAYS(said(on_topic("eu")), "not searched by topic");
    CHECK_SAYS(said(everything(), {.about = {{"trade", 7}}}), "no correlation \"trade\"; there are: order");
    CHECK_SAYS(said(everything(), {.about = {{"order", "7"}}}), "cannot be compared with text");
    std::vector<int> ids(11'000);
    std::iota(ids.begin(), ids.end(), 8);
    CHECK(numbers(log.find(events_of<Ack>().where(one_of("id", ids)))) == "4");
    CHECK(log.find(all_events().where(one_of("id", std::vector<int>{}))).empty());
}

TEST_CASE_FIXTURE(Folder, "a file of format 1 is read, added to, and the same as one written today") {
    const std::string everything_in =
        "SELECT * FROM entries; SELECT * FROM steps; SELECT * FROM items; SELECT * FROM links; SELECT * FROM "
        "event_Order; SELECT * FROM fields; SELECT * FROM rules";
    Shell{file}(bytes_of(VIGIL_SOURCE_DIR "/tests/history/format-1.sql"));
    keep_a_morning(Store{folder / "today.db", by_order});
    CHECK(Shell{file}(everything_in) == Shell{folder / "today.db"}(everything_in));

    const Store log{file};
    check_the_morning(log);
    log.push(Ack{{at(9), 8}});
    CHECK(numbers(log.find(everything(), {.about = {{"order", 8}}})) == "2 4 7");
}

TEST_CASE_FIXTURE(Folder, "a correlation that is added later covers what is there") {
    keep_a_morning(Store{file});
    check_the_morning(Store{file, by_order});
    CHECK_SAYS(refusal([&] { Store{file, {.correlations = {{"order", {"Ack.price"}}}}}; }), "names \"Ack.price\"");
}

TEST_CASE_FIXTURE(Folder, "a store that is already open keeps up a correlation that another adds") {
    const Store recorder{file};
    CHECK(recorder.find(all_matches().where("key", "==", "7")).empty());
    recorder.push(Ack{{at(1), 7}});
    recorder.flush();
    const Store analyst{file, by_order};
    recorder.push(Ack{{at(2), 7}});
    recorder.flush();
    CHECK(numbers(analyst.find(everything(), {.about = {{"order", 7}}})) == "1 2");
    CHECK(numbers(recorder.find(everything(), {.about = {{"order", 7}}})) == "1 2");
}

TEST_CASE_FIXTURE(Folder, "a query finds just what testing every event would") {
    const Store log{file};
    Dice dice;
    std::vector<Order> orders;
    for (int i = 0; i < 60; ++i) log.push(orders.emplace_back(dice.order(i)));
    const auto all = log.find(all_events());
    for (std::size_t i = 0; i < orders.size(); ++i) {
        Order& kept = orders[i];
        kept.price += 0.0;  // there is one zero
        if (kept.venue) kept.venue->fee += 0.0;
        CHECK(detail::printed(all.at(i).get<Order>()) == detail::printed(kept));
    }
    for (int round = 0; round < 300; ++round) {
        const Trial trial = dice.trial(round % 3);
        std::string expected;
        for (const Order& each : orders) {
            if (trial.passes(each)) expected += fmt::format("{}{}", expected.empty() ? "" : " ", each.lots.count + 1);
        }
        REQUIRE(numbers(log.find(events_of<Order>().where(trial.content))) == expected);
    }
}

TEST_CASE_FIXTURE(Folder, "text stays text") {
    const std::string text = "'); DROP TABLE entries; -- \" ? %_ \n \xff";
    const Store log{folder / "file:it's ?mode=memory", {.correlations = {{text, {"topic"}}}}};
    auto named = acked().with_action(history::keep_in(log));
    named.name = text;
    engine detector{history::keep_events(log), named};
    detector.push(std::vector<Order>{{{at(0), 1}, text}, {{at(0), 2}, "' OR 1=1 --"}});
    detector.push(std::vector<Ack>(2, Ack{{at(0), 1}}));
    CHECK(numbers(log.find(everything(), {.about = {{text, text}}})) == "1 5");
    CHECK(numbers(log.find(all_events().where("topic", "==", "' OR 1=1 --"))) == "2");
    CHECK(numbers(log.find(all_events().where("topic", "contains", "%_"))) == "1");
    CHECK(log.find(matches_of(text)).at(0)[order]->topic == text);
    CHECK_SAYS(refusal([&] { static_cast<void>(log.find(all_events().where(text, "==", 1))); }), "there is no field");
}

namespace later {

struct Ack {
    std::int8_t id = 0;
    std::string group = "none";
};
BOOST_DESCRIBE_STRUCT(Ack, (), (id, group))

struct Order {
    std::string price;
};
BOOST_DESCRIBE_STRUCT(Order, (), (price))

struct Leg {
    std::chrono::seconds fee;
};
BOOST_DESCRIBE_STRUCT(Leg, (), (fee))

struct Iceberg {
    std::vector<Leg> route;
};
BOOST_DESCRIBE_STRUCT(Iceberg, (), (route))

struct Sealed {
    void* pointer;
};
BOOST_DESCRIBE_STRUCT(Sealed, (), (pointer))

}  // namespace later

TEST_CASE_FIXTURE(Folder, "members come and go, but one that changes its kind is refused by name") {
    keep_a_morning(Store{file});
    const history::store<later::Ack> log{file};
    log.push(later::Ack{9, "new"}, at(9));
    const auto found = log.find(all_events());
    REQUIRE(found.size() == 6);
    CHECK(fmt::format("{}", found[0]) == "Order at 1970-01-01T00:00:01.000000000Z");
    CHECK(found[2].get<later::Ack>().group == "none");
    CHECK(found[5].get<later::Ack>().group == "new");

    Store{file}.push(Ack{{at(9), 300}});
    CHECK_SAYS(failure([&] { static_cast<void>(log.find(all_events())); }), "a value of \"id\" that does not fit");
    Shell{file}("UPDATE event_Ack SET id = 'x'");
    CHECK_SAYS(failure([&] { static_cast<void>(log.find(all_events())); }), "it holds \"x\" for the field \"id\"");
    CHECK_SAYS(failure([&] { static_cast<void>(log.find(all_events().where("id", "==", 1))); }), "it holds \"x\"");
    CHECK_SAYS(failure([&] { history::store<later::Order>{file}; }), "holds Order.price as real, but that is now text");
    CHECK_SAYS(failure([&] { history::store<later::Iceberg>{file}; }), "holds Iceberg.route.*.fee as real");
    CHECK_SAYS(refusal([&] { history::store<later::Sealed>{file}; }), "cannot hold Sealed.pointer");
    CHECK_SAYS(refusal([&] { history::store<Ack, later::Ack>{file}; }), "two types called Ack");
}

TEST_CASE_FIXTURE(Folder, "a foreign or newer file is refused and left as it is") {
    const auto refusal_of_file = [&] {
        const std::string before = bytes_of(file);
        const std::string said = failure([&] { Store{file}; });
        CHECK(bytes_of(file) == before);
        CHECK_SAYS(said, file.c_str());
        std::filesystem::remove(file);
        return said;
    };
    std::ofstream{file} << "time,price\n1,2\n";
    CHECK_SAYS(refusal_of_file(), "not a database");
    Shell{file}("CREATE TABLE entries (x)");
    CHECK_SAYS(refusal_of_file(), "some other program");
    keep_a_morning(Store{file});
    Shell{file}("PRAGMA user_version = 2");
    CHECK_SAYS(refusal_of_file(), "it is of format 2");
    CHECK_SAYS(failure([&] { Store{folder / "no" / "such.db"}; }), "No such file");
}

TEST_CASE_FIXTURE(Folder, "a locked file is an error, and loses nothing until the buffer is full") {
    const Store log{file, {.patience = 1ms, .buffer_bytes = 2000}};
    engine detector{history::keep_events<Ack>(log)};
    std::vector<std::string> errors;
    detector.on_error([&](const error& problem) { errors.emplace_back(problem.what()); });
    const Shell other{file};
    other("BEGIN IMMEDIATE");
    CHECK_SAYS(failure([&] { Store{file, {.patience = 1ms}}; }), "database is locked");

    detector.push(Order{});
    detector.push(Ack{{at(1), 1}});
    CHECK_SAYS(failure([&] { log.flush(); }), "database is locked");
    for (int i = 2; i <= 100; ++i) detector.push(Ack{{at(i), i}});
    REQUIRE(errors.size() > 10);
    CHECK_SAYS(errors.back(), "database is locked; its buffer is full, so an entry was lost");

    other("ROLLBACK");
    const int kept = 100 - static_cast<int>(errors.size());
    CHECK(log.find(all_events()).back().get<Ack>().id == kept);
    CHECK(log.gaps() == std::vector<history::gap>{{at(kept + 1), at(100), errors.size()}});
    CHECK(other("SELECT count(*) FROM entries") == fmt::format("{} ", kept));
}

TEST_CASE_FIXTURE(Folder, "a full disk is an error of the next event, and leaves whole entries") {
    const Store log{file, {.buffer_bytes = 10'000, .most_bytes = 150'000}};
    engine detector{history::keep_events<Ack>(log)};
    const auto fill = [&] {
        for (int i = 1; i <= 100'000; ++i) detector.push(Ack{{at(i), i}});
    };
    CHECK_SAYS(failure(fill), "database or disk is full");
    CHECK_SAYS(failure([&] { log.flush(); }), "database or disk is full");
    const Shell other{file};
    CHECK(
        other("SELECT count(*) > 100, count(*) = max(id), count(*) = (SELECT count(*) FROM entries) FROM event_Ack") ==
        "1|1|1 ");
    CHECK(other("PRAGMA integrity_check") == "ok ");
}

TEST_CASE_FIXTURE(Folder, "writers that outrun the disk wait, and a reader holds up nobody") {
    const Store log{file, {.patience = 1ms, .buffer_bytes = 20'000}};
    const Shell reader{file};
    reader("BEGIN; SELECT * FROM entries");
    const auto write = [&] {
        for (int i = 0; i < 1500; ++i) log.push(Ack{{at(i), i}});
    };
    std::thread second{write};
    static_cast<void>(log.find(all_events()));
    write();
    second.join();
    CHECK(log.find(all_events()).size() == 3000);
    CHECK(log.gaps().empty());

    CHECK_SAYS(failure([&] { log.push(Order{{at(5), 1}, std::string(17 << 20, 'x')}); }), "more than 16 MiB");
    CHECK(log.gaps() == std::vector<history::gap>{{at(5), at(5), 1}});
}

TEST_CASE_FIXTURE(Folder, "what has gathered is written without being asked") {
    const Store log{file, {.interval = 1ms}};
    log.push(Ack{});
    const Shell other{file};
    for (int tries = 0; tries < 6000 && other("SELECT count(*) FROM entries") == "0 "; ++tries)
        std::this_thread::sleep_for(10ms);
    CHECK(other("SELECT count(*) FROM entries") == "1 ");
}
