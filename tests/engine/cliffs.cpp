// The mechanisms that take over when rules, keys or attempts are many, against plain models.
#include <algorithm>
#include <deque>
#include <random>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

using alarms = std::vector<std::tuple<timestamp, int>>;  // with the rule's number

// Rule i rings i % 5 + 1 seconds after each A if i is even, or each B if it is odd.
template <int Number>
auto ringing_rule(alarms& rung, const auto& note) {
    const auto opener = std::get<Number % 2>(std::tuple{a, b});
    return rule(std::to_string(Number), sequence(opener, after(1s * (Number % 5 + 1))))
        .global()
        .then(note(rung, Number));
}

void check_alarms(auto& detector, const alarms& rung, int rules) {
    alarms expected;
    std::mt19937 random{5};
    for (std::int64_t second = 0; second < 400; second += static_cast<std::int64_t>(random() % 8)) {
        const int kind = static_cast<int>(random() % 2);
        kind == 0 ? detector.push(A{at(second)}) : detector.push(B{at(second)});
        for (int i = kind; i < rules; i += 2) expected.emplace_back(at(second + i % 5 + 1), i);
        std::ranges::sort(expected);
        REQUIRE(detector.next_deadline() == std::get<timestamp>(expected.at(rung.size())));
    }
    detector.advance_to(at(500));
    CHECK(rung == expected);
    CHECK(!detector.next_deadline());
}

}  // namespace

TEST_CASE("the deadlines of many rules come in order of time, and then of the rules") {
    alarms rung;
    const auto note = [](alarms& list, int number) {
        return [&list, number](const auto& m) { list.emplace_back(m.time(), number); };
    };
    [&]<int... Numbers>(std::integer_sequence<int, Numbers...>) {
        SUBCASE("in an engine") {
            engine detector{ringing_rule<Numbers>(rung, note)...};
            check_alarms(detector, rung, 11);
        }
        SUBCASE("in an any_engine that has lost some") {
            any_engine<A, B> detector{ringing_rule<Numbers>(rung, note)...};
            detector.push(A{at(-10)});
            for (int rules = 11; rules > 9; --rules) detector.remove(std::to_string(rules - 1));
            detector.advance_to(at(-1));
            CHECK(std::exchange(rung, {}).size() == 5);
            check_alarms(detector, rung, 9);
        }
    }(std::make_integer_sequence<int, 11>{});
}

TEST_CASE("a count at its limit over many keys refuses just the attempts that are too many") {
    constexpr std::size_t limit = 150;
    std::size_t refused = 0, expected_refused = 0, matches = 0, expected_matches = 0;
    engine detector{rule("r", count_in_window(3, 1s, a)).per(key).limit(limit).then([&](const auto&) { ++matches; })};
    detector.on_error([&](const error&) { ++refused; });

    std::deque<std::tuple<timestamp, int, int>> attempts;  // deadline, key and events so far
    std::mt19937 random{3};
    timestamp now = at(0);
    for (int i = 0; i < 8000; ++i) {
        now += 1ms * (random() % (i / 1000 % 2 == 0 ? 6 : 14));
        const A next{now, static_cast<int>(random() % 300)};
        detector.push(next);

        std::erase_if(attempts, [&](const auto& each) { return std::get<0>(each) <= now; });
        for (auto& [deadline, owner, count] : attempts) count += owner == next.key ? 1 : 0;
        expected_matches += std::erase_if(attempts, [](const auto& each) { return std::get<2>(each) == 3; });
        attempts.size() == limit ? void(++expected_refused) : void(attempts.emplace_back(now + 1s, next.key, 1));
    }
    CHECK(expected_refused > 1000);
    CHECK(refused == expected_refused);
    CHECK(matches == expected_matches);
    CHECK(detector.pending_attempts() == attempts.size());
}

TEST_CASE("attempts that reach a step out of order are offered its events oldest first") {
    std::vector<int> paired;
    engine detector{rule("r", sequence(a, b.where(b[v] == a[v]), c.where(c[v] != a[key])))
                        .global()
                        .oldest_first()
                        .then([&](const auto& m) { paired.push_back(m[a].v); })};
    constexpr int size = 200;
    for (int i = 0; i < size; ++i) detector.push(A{{}, i % 3, i});

    std::set<int> waiting;
    std::vector<int> expected;
    for (int i = 0; i < 2 * size; ++i) {
        if (i < size) detector.push(B{{}, 0, *waiting.insert(i * 77 % size).first});
        if (i < size && i % 2 == 0) continue;
        detector.push(C{{}, 0, i % 3});
        const auto oldest = std::ranges::find_if(waiting, [&](int each) { return each % 3 != i % 3; });
        if (oldest != waiting.end()) expected.push_back(waiting.extract(oldest).value());
    }
    CHECK(expected.size() == size);
    CHECK(paired == expected);
}

TEST_CASE("a tree by age finds the oldest of many thresholds that a value reaches") {
    using tree = detail::age_tree<int, std::less<>>;
    constexpr std::size_t size = 500;
    tree waiting;
    std::vector<tree::hook> members(size);  // oldest first
    std::mt19937 random{7};
    for (int i = 0; i < 5000; ++i) {
        const std::size_t chosen = random() % size;
        tree::hook& member = members[chosen];
        member.linked() ? waiting.erase(member) : waiting.insert(member, chosen + 1, static_cast<int>(random() % 1000));

        const auto reaches = [value = static_cast<int>(random() % 30)](int threshold) { return value >= threshold; };
        const auto is_reached = [&](const tree::hook& each) { return each.linked() && reaches(each.threshold); };
        const std::size_t passed_over = random() % size;
        const std::span younger = std::span{members}.subspan(passed_over);
        const auto oldest = std::ranges::find_if(younger, is_reached);
        REQUIRE(waiting.oldest_reached_after(passed_over, reaches) == (oldest != younger.end() ? &*oldest : nullptr));
    }
}

TEST_CASE("a table keeps its keys and its memory through bursts and the quiet between them") {
    detail::key_table<int, detail::nothing<>> table;
    const auto holds = [&](int wanted) { return !table.is_vacant(table.find({wanted})); };
    constexpr int burst = 30'000;
    std::size_t peak = 0;
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < burst; ++i) table.find_or_insert({i});
        CHECK(table.size() == burst);
        if (round == 0) peak = table.bytes();
        for (int i = 0; i < burst; ++i) {
            if (i % 100 != 0) table.erase(table.find({i}));
        }
        for (int i = burst; i < 2 * burst; ++i) table.erase(table.insert({i}));
        int wrong = 0;
        for (int i = 0; i < burst; ++i) wrong += holds(i) != (i % 100 == 0) ? 1 : 0;
        CHECK(wrong == 0);
        CHECK(table.bytes() == peak);
    }
}
