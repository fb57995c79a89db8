// Histograms, and the page for Prometheus.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "support.hpp"

using namespace live_support;

namespace {

bool has_line(const std::string& page, const std::string& line) { return page.find(line + '\n') != page.npos; }

// NOLINTBEGIN(bugprone-command-processor): the commands are constants
bool has_promtool() { return std::system("command -v promtool >/dev/null") == 0; }

bool promtool_accepts(const std::string& page) {
    std::FILE* const checker = popen("promtool check metrics", "w");
    REQUIRE(checker != nullptr);
    std::fwrite(page.data(), 1, page.size(), checker);
    return pclose(checker) == 0;
}
// NOLINTEND(bugprone-command-processor)

}  // namespace

TEST_CASE("a quantile is at most an eighth too high") {
    std::mt19937_64 random{1};
    live::histogram spans;
    CHECK(spans.quantile(0.5) == 0ns);
    std::vector<nanoseconds> recorded{nanoseconds::max()};
    while (recorded.size() < 1024) recorded.emplace_back(1 + (random() >> (2 + random() % 62)));
    for (const nanoseconds each : recorded) spans.record(each);
    std::ranges::sort(recorded);
    for (std::size_t rank = 1; rank <= 1024; rank += 11) {
        const nanoseconds excess = spans.quantile(static_cast<double>(rank) / 1024) - recorded[rank - 1];
        CHECK(excess >= 0ns);
        CHECK(excess <= recorded[rank - 1] / 8);
    }
}

TEST_CASE("latency runs from the push, through the hold") {
    host loop{{.hold = 32'768ns, .time_every = 2}};
    auto feed = loop.feeds.add_source();
    [[maybe_unused]] const auto idle = loop.feeds.add_source();
    for (int i = 0; i < 5; ++i) feed.push(Ack{at(0s), i});
    loop.wait(1ms);
    const std::string page = loop.metrics().prometheus_text();
    CHECK(has_line(page, "vigil_latency_seconds_bucket{le=\"1.6384e-05\"} 0"));
    CHECK(has_line(page, "vigil_latency_seconds_bucket{le=\"3.2768e-05\"} 3"));
    CHECK(has_line(page, "vigil_latency_seconds_count 3"));
    CHECK(has_line(page, "vigil_released_total 5"));
}

TEST_CASE("promtool accepts a page of two sequencers, whatever their labels hold") {
    host first;
    host second;
    auto feed = first.feeds.add_source({.name = "a\"} 1\nb\\ \xff é"});
    feed.push(Ack{at(1ms), 1});
    feed.push(Ack{at(0ms), 2});
    second.feeds.add_source().close();

    live::prometheus_page page;
    first.metrics().add_to(page, {{"desk", "rates"}});
    second.metrics().add_to(page, {{"desk", "fx"}});
    page.add_gauge("own_ratio", "Back\\slash and\nnew line.", {}, -HUGE_VAL);
    CHECK(has_line(page.text(), R"(vigil_source_late_total{desk="rates",source="a\"} 1\nb\\ � é"} 1)"));

    CHECK_THROWS_WITH(first.metrics().add_to(page, {{"desk", "fx"}}), doctest::Contains("already"));
    CHECK_THROWS_WITH(first.metrics().add_to(page, {{"my desk", "fx"}}), doctest::Contains("\"my desk\" cannot name"));
    CHECK_THROWS_WITH(page.add_counter("own_ratio", "", {}, 1), doctest::Contains("is a gauge already"));

    if (!has_promtool()) return fmt::print("skipped: the check by promtool, which is not on the PATH\n");
    CHECK(promtool_accepts(page.text()));
    CHECK_FALSE(promtool_accepts("unescaped{name=\"\"\"} 1\n"));
}
