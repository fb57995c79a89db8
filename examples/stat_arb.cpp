// 1,600 instances of a pairs strategy on one feed, some edited in mid-run, and a back-test over its parameters.
#include <algorithm>
#include <span>
#include <vigil/record/from_json.hpp>

#include "pairs.hpp"

using namespace pairs;

namespace {

void show_books(std::string_view when, const auto& desk) {
    Book total;
    std::pair<double, std::string> best;
    desk.for_each([&](const std::string& name, const Pair&, const Book& book) {
        total.profit += book.profit;
        total.trades += book.trades;
        best = std::max(best, {book.profit, name});
    });
    fmt::print("{}: {} instances, {} trades, profit ${:.0f}; the best is {} with ${:.0f}\n", when, desk.size(),
               total.trades, total.profit, best.second, best.first);
}

void run_desk() {
    const auto pairs = strategy();
    engine detector{pairs};
    const auto desk = detector[pairs];
    for (const auto& [name, pair] : universe()) desk.create(name, pair);

    const std::vector<Tick> ticks = feed(40'000);
    detector.push(std::span{ticks}.first(20'000));
    show_books("half way", desk);

    // The desk asks more of the pairs that earn least, and gives one up.
    int edited = 0;
    for (const std::string& name : desk.names()) {
        if (desk.state(name).profit >= 2) continue;
        desk.edit(name, record::from_json(R"({"entry": 0.006, "patience": "1min"})", desk.parameters(name)));
        ++edited;
    }
    fmt::print("edited {} that had made less than $2\n", edited);
    desk.remove("S0A/S0B");
    try {
        desk.edit("S0A/S0C", record::from_json(R"({"window": "1s"})", desk.parameters("S0A/S0C")));
    } catch (const error& refused) {
        fmt::print("{}\n", refused.what());
    }

    detector.push(std::span{ticks}.last(20'000));
    show_books("at the end", desk);
}

// Each combination of parameters is an instance, so one pass over the recording tries them all.
void back_test() {
    const auto pairs = strategy();
    engine detector{pairs};
    for (const auto window : {20s, 80s}) {
        for (const double entry : {0.002, 0.004, 0.006}) {
            detector[pairs].create(fmt::format("{} {}", window, entry), {stock(0, 0), stock(0, 1), window, entry});
        }
    }
    detector.push(feed(20'000, {.sectors = 1, .stocks = 2}));

    fmt::print("\nwindow  entry  trades  profit\n");
    detector[pairs].for_each([](const std::string&, const Pair& p, const Book& book) {
        fmt::print("{:>5}s  {:>5}  {:>6}  {:>6.0f}\n", p.window.count(), p.entry, book.trades, book.profit);
    });
}

}  // namespace

int main() {
    run_desk();
    back_test();
}
