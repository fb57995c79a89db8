// Events as trading systems have them.
#include <array>
#include <cmath>
#include <compare>
#include <cstring>
#include <limits>
#include <vector>

#include "support.hpp"

using namespace support;

namespace venue {

struct Price {
    std::int64_t ticks;
    auto operator<=>(const Price&) const = default;
    friend Price operator+(Price left, Price right) { return {left.ticks + right.ticks}; }
};

#pragma pack(push, 1)
struct Wire {
    char kind;
    std::uint64_t micros;
    char symbol[8];
    std::uint32_t qty;
    Price price;
};

struct Stamped {
    char kind;
    timestamp time;
    double value;
};
#pragma pack(pop)

std::chrono::sys_time<std::chrono::microseconds> event_time(const Wire& wire) {
    return std::chrono::sys_time<std::chrono::microseconds>{std::chrono::microseconds{+wire.micros}};
}

struct Report {
    std::chrono::sys_seconds time;
    std::string symbol;
    std::uint64_t qty = 0;
    Price price{};
    std::optional<int> desk{};

    bool is_odd_lot() const { return qty % 100 != 0; }
};

struct Ticker {
    std::array<char, 12> letters;
    bool operator==(const Ticker&) const = default;
};

struct Frozen {
    const timestamp time;
    const Ticker ticker;
};

}  // namespace venue

using namespace venue;

namespace {

constexpr auto wire = event<Wire, "wire">;
constexpr auto later = event<Wire, "later">;
constexpr auto report = event<Report, "report">;
constexpr auto symbol = field<&Wire::symbol, &Report::symbol>;
constexpr auto qty = field<&Wire::qty, &Report::qty>;
constexpr auto price = field<&Wire::price, &Report::price>;

Wire wire_at(std::uint64_t second, const char (&letters)[9], std::uint32_t quantity = 0, std::int64_t ticks = 0) {
    Wire made{'W', second * 1'000'000, {}, quantity, {ticks}};
    std::memcpy(made.symbol, letters, sizeof made.symbol);
    return made;
}

Report report_at(int second, std::string name, std::uint64_t quantity = 0, std::int64_t ticks = 0) {
    return {std::chrono::sys_seconds{std::chrono::seconds{second}}, std::move(name), quantity, {ticks}};
}

}  // namespace

TEST_CASE("a char array is text: it ends at its first NUL, or fills the array") {
    journal log;
    const auto note_key = [&](const auto& m) { log.note(fmt::format("{}", m.key())); };
    engine detector{
        rule("arrays", sequence(wire, later)).per(symbol).then(note_key),
        rule("mixed", sequence(wire, report)).per(symbol).skip_past_match().then(note_key),
        rule("joined", sequence(wire.where(wire[symbol] != "IBM"), report.where(report[symbol] == wire[symbol])))
            .global()
            .then(log.matches())};
    detector.push(std::vector{wire_at(0, "IBM\0junk"), wire_at(1, "IBM\0\0\0\0\0"), wire_at(2, "ABCDEFGH")});
    CHECK(log.take() == "IBM");
    detector.push(std::vector{report_at(3, "ABCDEFGHI"), report_at(4, "ABCDEFGH"), report_at(5, "IBM")});
    CHECK(log.take() == "ABCDEFGH joined@4 IBM");
}

TEST_CASE("a key may have several fields") {
    journal log;
    engine detector{rule("r", sequence(wire, report)).per(symbol, qty).then([&](const auto& m) {
        const auto& [name, size] = m.key();
        log.note(fmt::format("{}/{}", name, size));
    })};
    detector.push(std::vector{wire_at(0, "IBM\0\0\0\0\0", 1), wire_at(0, "IBM\0\0\0\0\0", 2)});
    detector.push(std::vector{report_at(1, "MSFT", 1), report_at(1, "IBM", 2)});
    CHECK(log.take() == "IBM/2");
}

TEST_CASE("unsigned quantities do not wrap, and comparisons are exact") {
    journal log;
    constexpr std::uint64_t huge = std::numeric_limits<std::uint64_t>::max();
    constexpr std::uint64_t odd = (std::uint64_t{1} << 53U) + 1;
    engine detector{
        rule("shrank", sequence(wire, later.where(later[qty] - wire[qty] < 0))).global().then(log.matches()),
        rule("positive", report.where(report[qty] > -1 && report[qty] != -1)).global().then(log.matches()),
        rule("above", report.where(report[qty] > 0x1p53 && report[qty] < 0x1p64)).global().then(log.matches())};
    detector.push(std::vector{wire_at(0, "IBM\0\0\0\0\0", 5), wire_at(1, "IBM\0\0\0\0\0", 3)});
    detector.push(std::vector{report_at(2, "", odd - 1), report_at(3, "", odd), report_at(4, "", huge)});
    CHECK(log.take() == "shrank@1 positive@2 positive@3 above@3 positive@4 above@4");
}

TEST_CASE("strong types, member functions, lambdas and optional members are fields") {
    journal log;
    constexpr auto desk = field<&Report::desk>;
    constexpr auto initial = field<[](const Report& each) { return each.symbol.substr(0, 1); }>;
    engine detector{rule("crossed", sequence(wire, report.where(report[price] >= wire[price] + Price{2})))
                        .global()
                        .then(log.matches()),
                    rule("odd", report.where(report[field<&Report::is_odd_lot>] && report[initial] == "I"))
                        .per(initial)
                        .then(log.matches()),
                    rule("unknown", report.where(!(report[desk] == 3))).global().then(log.matches())};
    detector.push(wire_at(0, "IBM\0\0\0\0\0", 0, 10));
    detector.push(std::vector{report_at(1, "IBM", 100, 11), report_at(2, "MSFT", 1, 12), report_at(3, "INTC", 1)});
    CHECK(log.take() == "crossed@2 odd@3");
}

TEST_CASE("a packed time is read safely, and a NaN threshold blocks no other") {
    journal log;
    constexpr auto first_one = event<Stamped, "first">;
    constexpr auto next = event<Stamped, "next">;
    constexpr auto value = field<&Stamped::value>;
    engine detector{rule("up", sequence(first_one, next.where(next[value] > first_one[value])))
                        .global()
                        .then(log.values(first_one[value]))};
    detector.push(std::vector<Stamped>{
        {'S', at(0), std::nan("")}, {'S', at(1), 2}, {'S', at(2), std::nan("")}, {'S', at(3), 1}, {'S', at(4), 3}});
    CHECK(log.take() == "2 1");
}

TEST_CASE("an event may have const members, and a key may be a plain struct") {
    journal log;
    constexpr auto one = event<Frozen, "one">;
    constexpr auto more = event<Frozen, "more">;
    constexpr auto ticker = field<&Frozen::ticker>;
    engine detector{rule("count", count_in_window(2, 5s, one)).per(ticker).then(log.matches()),
                    rule("run", consecutive(one, repeat(more).times(2))).per(ticker).then(log.matches())};
    for (int second = 0; second < 5; ++second)
        detector.push(Frozen{at(second), {{static_cast<char>('A' + second % 2)}}});
    CHECK(log.take() == "count@2 count@3 count@4 run@4");
}

TEST_CASE("events that own memory are freed with their engine") {  // the sanitizers are the check on leaks
    const std::string long_name(100, 'x');
    constexpr auto again = event<Report, "again">;
    constexpr auto recent = view(report).last(1h);
    engine detector{
        rule("wait", sequence(report, repeat(again), wire)).per(symbol),
        rule("count", count_in_window(9, 1h, report)).per(symbol),
        rule("run", consecutive(report, repeat(again), wire)).per(symbol),
        rule("view", report.where(recent.max(symbol) == "" || recent.distinct_count(symbol) > 1)).per(symbol)};
    for (int second = 0; second < 5; ++second) detector.push(report_at(second, long_name));
    CHECK(detector.pending_attempts() == 15);
    CHECK(detector.live_keys() == 4);
}

TEST_CASE("keys with an awkward stride are all found") {
    struct Order {
        timestamp time;
        std::uint64_t id;
    };
    int matches = 0;
    engine detector{rule("twice", sequence(event<Order, "first">, event<Order, "second">))
                        .per(field<&Order::id>)
                        .one_at_a_time()
                        .then([&](const auto&) { ++matches; })};
    for (const std::uint64_t stride : {std::uint64_t{1} << 40U, std::uint64_t{102'334'155}}) {
        for (std::uint64_t i = 0; i < 20'000; ++i) detector.push(Order{at(0), i % 10'000 * stride});
    }
    CHECK(matches == 20'000);
    CHECK(detector.live_keys() == 0);
}

namespace {

struct Memo {
    timestamp time;
    std::string text;
};

}  // namespace

TEST_CASE("an attempt that is reused for its strings does not inherit a deadline") {
    constexpr auto memo = event<Memo, "memo">;
    journal log;
    engine detector{rule("split", sequence(memo, every(a), b).within(9s)).global().otherwise(log.matches())};
    detector.push(Memo{at(0), "long enough to own memory"});
    detector.push(A{at(1)});
    detector.push(B{at(2)});
    detector.push(A{at(3)});
    detector.advance_to(at(20));
    CHECK(log.take() == "split@9");
    CHECK(detector.pending_attempts() == 0);
}
