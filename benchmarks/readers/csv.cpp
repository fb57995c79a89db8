// The CSV reader beside the two loops that people write by hand, on the same files and into the same structs.
#include <vigil/record/csv.hpp>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>

#include "../../examples/demo/sample.hpp"
#include "harness.hpp"

namespace {

using namespace vigil::record;
using std::filesystem::path;

vigil::timestamp from_seconds(double seconds) {
    return vigil::timestamp{std::chrono::nanoseconds{std::llround(seconds * 1e9)}};
}

// LOBSTER's rows: a decimal time and five integers.
struct Order {
    vigil::timestamp time;
    int kind;
    std::int64_t id;
    int shares;
    std::int64_t price;
    int side;

    static std::string make_file(std::size_t rows) { return lobster::sample(1, rows); }

    static auto layout() {
        return columns<Order>(column<&Order::time>(1, unix_time<std::chrono::seconds>{}), column<&Order::kind>(2),
                              column<&Order::id>(3), column<&Order::shares>(4), column<&Order::price>(5),
                              column<&Order::side>(6));
    }

    static Order from_numbers(auto next) {
        return {from_seconds(next()),     static_cast<int>(next()),          static_cast<std::int64_t>(next()),
                static_cast<int>(next()), static_cast<std::int64_t>(next()), static_cast<int>(next())};
    }

    bool scan(std::FILE* file) {
        double seconds = 0;
        const int found =
            std::fscanf(file, "%lf,%d,%" SCNd64 ",%d,%" SCNd64 ",%d", &seconds, &kind, &id, &shares, &price, &side);
        time = from_seconds(seconds);
        return found == 6;
    }
};

// Currency quotes: a decimal time and four doubles.
struct Quote {
    vigil::timestamp time;
    double bid, ask, bid_size, ask_size;

    static std::string make_file(std::size_t rows) {
        std::mt19937_64 random{1};
        const auto below = [&](unsigned limit) { return static_cast<double>(random() % limit); };
        std::string text;
        double seconds = 34'200;
        for (std::size_t row = 0; row < rows; ++row) {
            seconds += below(50) / 1000;
            const double price = 1.37 + below(1000) / 100'000;
            text += fmt::format("{:.3f},{:.5f},{:.5f},{:.2f},{:.2f}\n", seconds, price, price + 0.0002,
                                below(1200) / 100, below(1200) / 100);
        }
        return text;
    }

    static auto layout() {
        return columns<Quote>(column<&Quote::time>(1, unix_time<std::chrono::seconds>{}), column<&Quote::bid>(2),
                              column<&Quote::ask>(3), column<&Quote::bid_size>(4), column<&Quote::ask_size>(5));
    }

    static Quote from_numbers(auto next) { return {from_seconds(next()), next(), next(), next(), next()}; }

    bool scan(std::FILE* file) {
        double seconds = 0;
        const int found = std::fscanf(file, "%lf,%lf,%lf,%lf,%lf", &seconds, &bid, &ask, &bid_size, &ask_size);
        time = from_seconds(seconds);
        return found == 5;
    }
};

struct Vigil {
    template <class Event>
    static void read(const path& file, auto consume) {
        for (const Event& event : read_csv(file, Event::layout())) consume(event);
    }
};

// At its best: strtod walks along the line, with no string stream, no copy of a field and no check.
struct GetlineStrtod {
    template <class Event>
    static void read(const path& file, auto consume) {
        std::ifstream stream{file};
        for (std::string line; std::getline(stream, line);) {
            char* at = line.data();
            consume(Event::from_numbers([&] {
                const double value = std::strtod(at, &at);
                ++at;
                return value;
            }));
        }
    }
};

struct Fscanf {
    template <class Event>
    static void read(const path& file, auto consume) {
        const auto stream = open_stream(file, "r");
        for (Event event{}; event.scan(stream.get());) consume(event);
    }
};

template <class Event, class Reader>
void csv(benchmark::State& state) {
    const std::string text = Event::make_file(static_cast<std::size_t>(state.range()));
    time_reading(state, text, std::ranges::count(text, '\n'),
                 [](const path& file, auto consume) { Reader::template read<Event>(file, consume); });
}

BENCHMARK_TEMPLATE(csv, Order, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(csv, Order, GetlineStrtod)->Apply(small_and_large);
BENCHMARK_TEMPLATE(csv, Order, Fscanf)->Apply(small_and_large);
BENCHMARK_TEMPLATE(csv, Quote, Vigil)->Apply(small_and_large);
BENCHMARK_TEMPLATE(csv, Quote, GetlineStrtod)->Apply(small_and_large);
BENCHMARK_TEMPLATE(csv, Quote, Fscanf)->Apply(small_and_large);

}  // namespace
