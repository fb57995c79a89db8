// A rule that is replaced while it runs goes on as the new one would from a snapshot of the old.
#include <doctest/doctest.h>
#include <boost/describe.hpp>

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>
#include <vigil/durable.hpp>
#include <vigil/levels.hpp>

namespace replacing {
namespace {

using namespace vigil;
using std::chrono::seconds;

struct Trade {
    timestamp time;
    int trader = 0;
    int qty = 0;
};
BOOST_DESCRIBE_STRUCT(Trade, (), (time, trader, qty))

constexpr auto trade = event<Trade, "trade">;
constexpr auto next = event<Trade, "next">;
constexpr auto trader = field<&Trade::trader>;
constexpr auto qty = field<&Trade::qty>;

struct settings {
    int least = 0;
    int count = 2;
    int run = 2;
    seconds quick{2};
    seconds slow{4};
    timestamp closing = timestamp::max();
};

struct desk {
    std::vector<std::string> said;
    std::function<void()> on_trade;
    std::optional<durable::any_engine<Trade>> detector;

    explicit desk(const settings& given) { start(given); }

    void start(const settings& given) {
        detector.emplace(rule("first", trade).global().then([this](const auto&) {
            if (on_trade) std::exchange(on_trade, {})();
        }));
        detector->on_error([this](const error& problem) { said.emplace_back(problem.what()); });
        for_each_rule(given, [&](const auto& each) { detector->add(each); });
    }

    void replace(const settings& given) {
        for_each_rule(given, [&](const auto& each) { detector->replace(each); });
    }

    void note(const auto& m, const auto& detail) {
        said.push_back(fmt::format("{} {} {} {}", m.rule_name(), m.key(), m.time().time_since_epoch().count(), detail));
    }

    void for_each_rule(const settings& s, const auto& use) {
        const auto quick = view(trade).last(s.quick);
        const auto slow = view(trade).last(s.slow);
        const auto latest = view(trade).last(s.count);
        use(rule("busy", holds(quick.count() * 40 + slow.count() * 10 < s.least + 20, s.quick))
                .per(trader)
                .keep(latest.sum(qty))
                .then([=, this](const auto& m) {
                    this->note(m, fmt::format("{} {}", m[latest.sum(qty)], m[slow.count()]));
                }));
        use(rule("rounds",
                 sequence(trade, repeat(next.where(next[qty] > trade[qty] - s.least)).times(s.count)).within(s.slow))
                .per(trader)
                .cooldown(s.quick)
                .end_at(s.closing)
                .otherwise([this](const auto& m, cause why) { this->note(m, static_cast<int>(why)); })
                .report([this](const auto& r) { this->note(r, r.count()); })
                .report_every(s.slow));
        const auto counted = [this](const auto& m) { this->note(m, m[next].size()); };
        use(stack(
            "merged",
            level(
                rule("burst", count_in_window(s.count, s.slow, next)).per(trader).limit(2 + s.least / 4).then(counted),
                rule("run", consecutive(trade, repeat(next.where(next[qty] > s.least)).times(s.run)))
                    .per(trader)
                    .then(counted))));
    }
};

TEST_CASE("replace, by the host or by a callback, gives what a restore into the changed rules does") {
    std::vector<std::string> all;
    for (unsigned seed = 1; seed <= 20; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
        const bool are_one = seed % 5 == 0;  // the two windows
        settings current{.slow = seconds{are_one ? 2 : 4}};
        desk restored{current};
        desk by_host{current};
        desk by_callback{current};
        timestamp now{};
        for (int step = 0; step < 120; ++step) {
            now += seconds{below(3) == 0 ? below(4) : 0};
            const bool changes = below(seed % 2 == 0 ? 1 : 12) == 0;
            if (changes) {
                const seconds quick{1 + below(4)};
                current = {below(60),
                           1 + below(4),
                           current.run,
                           quick,
                           quick + seconds{are_one ? 0 : 1 + below(6)},
                           now + seconds{below(30) - 2}};
                by_callback.on_trade = [&] { by_callback.replace(current); };
            }
            const Trade made{now, below(3), below(100)};
            for (desk* each : {&restored, &by_host, &by_callback}) each->detector->push(made);
            if (changes) {
                by_host.replace(current);
                const durable::snapshot taken = durable::save(*restored.detector);
                restored.start(current);
                durable::restore(*restored.detector, taken);
            }
            REQUIRE(by_host.detector->next_deadline() == restored.detector->next_deadline());
            REQUIRE(by_host.detector->pending_attempts() == restored.detector->pending_attempts());
            REQUIRE(by_host.said == restored.said);
            REQUIRE(by_callback.said == restored.said);
        }
        all.insert(all.end(), restored.said.begin(), restored.said.end());
    }
    for (const std::string word : {"busy", "rounds", "burst", "run", "limit of"}) {
        CAPTURE(word);
        CHECK(std::ranges::count_if(all, [&](const std::string& line) { return line.find(word) != line.npos; }) > 10);
    }
}

TEST_CASE("a window that grows does not take back the events that had left it") {
    desk host{{}};
    const auto recent = [&](seconds length) {
        const auto window = view(trade).last(length);
        return rule("recent", next.where(window.count() > 0)).per(trader).then([&host, window](const auto& m) {
            host.note(m, m[window.count()]);
        });
    };
    host.detector.emplace(recent(seconds{2}));
    host.detector->push(std::vector<Trade>{{timestamp{seconds{0}}}, {timestamp{std::chrono::milliseconds{50}}}});
    host.detector->advance_to(timestamp{std::chrono::milliseconds{1990}});
    host.detector->advance_to(timestamp{seconds{2}});
    host.detector->replace(recent(seconds{9}));
    host.detector->push(Trade{timestamp{seconds{8}}});
    CHECK(host.said.back() == "recent 0 8000000000 2");
}

TEST_CASE("the counts of a consecutive are shape, and so is which views are equal") {
    const settings before{.quick = seconds{4}, .slow = seconds{4}};
    desk host{before};
    host.detector->push(Trade{timestamp{}, 1, 50});
    const durable::snapshot taken = durable::save(*host.detector);

    CHECK_THROWS_WITH_AS(host.replace({}), doctest::Contains("\"busy\": it holds state"), error);
    settings longer = before;
    longer.run = 3;
    CHECK_THROWS_WITH_AS(host.replace(longer), doctest::Contains("\"merged\": it holds state"), error);
    CHECK(durable::save(*host.detector).bytes() == taken.bytes());
}

}  // namespace
}  // namespace replacing
