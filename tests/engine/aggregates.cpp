// Each aggregate against a plain computation over the same window.
#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "support.hpp"

using namespace support;

namespace {

struct Sample {
    timestamp time;
    double real;
    int whole = 1;
};

constexpr auto sample = event<Sample, "sample">;
constexpr auto real = field<&Sample::real>;
constexpr auto whole = field<&Sample::whole>;

// One of the user's own, which cannot be undone and depends on the order of its values.
struct largest_fall {
    double high = -std::numeric_limits<double>::infinity();
    double low = std::numeric_limits<double>::infinity();
    double fall = 0;

    void add(double value) { merge({value, value, 0}); }
    void merge(const largest_fall& later) {
        *this = {std::max(high, later.high), std::min(low, later.low), std::max({fall, later.fall, high - later.low})};
    }
    double value() const { return fall; }
};

struct odd_count {
    int count = 0;

    void add(int value) { count += value % 2; }
    void remove(int value) { count -= value % 2; }
    int value() const { return count; }
};

void check_against(const std::deque<Sample>& held, const auto& m, const auto& window) {
    std::vector<double> sorted;
    std::set<int> different;
    largest_fall drawdown;
    double sum = 0, weights = 0, products = 0, squares = 0;
    int odd = 0;
    for (const Sample& each : held) {
        sorted.push_back(each.real);
        different.insert(each.whole);
        drawdown.add(each.real);
        sum += each.real;
        weights += each.whole;
        products += each.real * each.whole;
        odd += each.whole % 2;
    }
    std::ranges::sort(sorted);
    const auto count = static_cast<double>(held.size());
    for (const double each : sorted) squares += (each - sum / count) * (each - sum / count);
    const double rank = 0.3 * (count - 1);

    REQUIRE(m[window.count()] == std::ssize(held));
    REQUIRE(m[window.sum(real)] == sum);  // the values are quarters, so sums are exact
    REQUIRE(m[window.mean(whole)] == weights / count);
    REQUIRE(m[window.mean(real)] == sum / count);
    REQUIRE(m[window.weighted_mean(real, whole)] == products / weights);
    REQUIRE(m[window.min(real)] == sorted.front());
    REQUIRE(m[window.max(real)] == sorted.back());
    REQUIRE(m[window.first(real)] == held.front().real);
    REQUIRE(m[window.last(real)] == held.back().real);
    REQUIRE(m[window.distinct_count(whole)] == std::ssize(different));
    REQUIRE(m[window.quantile(real, 1)] == sorted.back());
    REQUIRE(m[window.quantile(real, 0.3)] ==
            doctest::Approx(std::lerp(sorted[static_cast<std::size_t>(rank)],
                                      sorted[static_cast<std::size_t>(std::ceil(rank))], rank - std::floor(rank))));
    REQUIRE(m[value_or(window.stddev(real), -1)] == doctest::Approx(count > 1 ? std::sqrt(squares / (count - 1)) : -1));
    REQUIRE(m[window.template aggregate<largest_fall>(real)] == drawdown.value());
    REQUIRE(m[window.template aggregate<odd_count>(whole)] == odd);
}

// Half of the aggregates are laid out with the view, and the others are found in the callback.
void compare(const auto& window, const auto& has_left) {
    std::deque<Sample> held;
    int checks = 0;
    engine detector{rule("r", sample)
                        .global()
                        .keep(window.sum(real), window.min(real), window.first(real), window.variance(real),
                              window.distinct_count(whole), window.template aggregate<largest_fall>(real))
                        .then([&](const auto& m) { check_against(held, m, window), ++checks; })};
    std::mt19937 random{7};  // the same on every run
    timestamp now = at(0);
    for (int i = 0; i < 1500; ++i) {
        now += (random() % 50 == 0 ? random() % 40 : random() % 3 / 2) * 1s;
        held.push_back({now, static_cast<double>(random() % 200) / 4, 1 + static_cast<int>(random() % 30)});
        while (has_left(held)) held.pop_front();
        detector.push(held.back());
    }
    CHECK(checks == 1500);
}

}  // namespace

TEST_CASE("aggregates agree with a rescan of the window") {
    using window = std::deque<Sample>;
    // The longer ones are merged in several stints.
    for (const auto span : {30s, 200s}) {
        compare(view(sample).last(span),
                [&](const window& held) { return held.back().time - held.front().time >= span; });
    }
    for (const std::size_t length : {37U, 200U})
        compare(view(sample).last(length), [&](const window& held) { return held.size() > length; });
    compare(view(sample).batch(20s),
            [](const window& held) { return seconds_of(held.back().time) / 20 != seconds_of(held.front().time) / 20; });
}

TEST_CASE("what has left the window leaves no trace") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr auto three = view(sample).last(3);
    journal log;
    engine detector{
        rule("r", c)
            .global()
            .keep(three.sum(real))
            .then(log.values(three.sum(real), three.max(real), three.variance(real), three.quantile(real, 0.5)))};
    for (const double spike : {std::nan(""), infinity, -infinity, 1e308, 1e150, 0.1}) {
        for (int i = 0; i < 1000; ++i) detector.push(Sample{at(0), i % 3 == 0 ? spike : 1e-7 * i});
        for (const double value : {1.0, 2.0, 3.0}) detector.push(Sample{at(0), value});
        detector.push(C{at(0)});
        CHECK(log.take() == "6 3 1 2");
    }
    detector.push(Sample{at(0), std::nan("")});
    detector.push(Sample{at(0), 1});
    detector.push(C{at(0)});
    CHECK(log.take() == "nan nan nan nan");
}
