// The yardstick's method: a fresh detector, one event at a time, then an hour of silence; the best of five passes.
#pragma once

#include <algorithm>
#include <chrono>
#include <iterator>
#include <limits>
#include <stream.hpp>
#include <tuple>
#include <vector>

#include "market.hpp"

namespace contest {

using yardstick::Millis;
using yardstick::Result;
using yardstick::Row;
using rows = std::vector<Row>;

inline constexpr int passes = 5;
inline constexpr Millis silence = 3'600'000;

struct timing {
    Result result;
    double ns_per_event = std::numeric_limits<double>::infinity();

    void record(const Result& found, std::chrono::steady_clock::time_point start, std::size_t events) {
        const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
        result = found;
        ns_per_event = std::min(ns_per_event, took.count() / static_cast<double>(events));
    }
};

template <class... Detectors>
struct together {
    std::tuple<Detectors...> parts;

    void advance(Millis now, Result& out) { (std::get<Detectors>(parts).advance(now, out), ...); }
    void on(const Row& row, Result& out) { (std::get<Detectors>(parts).on(row, out), ...); }
};

template <class Detector>
[[gnu::noinline]] void time_by_hand(const rows& stream, timing& best) {
    Result found;
    Detector detector;
    const auto start = std::chrono::steady_clock::now();
    for (const Row& row : stream) {
        detector.advance(row.time, found);
        detector.on(row, found);
    }
    detector.advance(stream.back().time + silence, found);
    best.record(found, start, stream.size());
}

// Turning each row into the host's own struct is part of the time.
template <char... Letters>
[[gnu::noinline]] void time_vigil(const rows& stream, timing& best, auto make_engine) {
    Result found;
    auto detector = make_engine(found);
    const auto start = std::chrono::steady_clock::now();
    for (const Row& row : stream) market::feed<Letters...>(row, detector);
    detector.advance_to(market::time_of(stream.back().time + silence));
    best.record(found, start, stream.size());
}

template <char... Letters>
rows only(const rows& stream) {
    rows kept;
    std::ranges::copy_if(stream, std::back_inserter(kept),
                         [](const Row& row) { return ((row.type == Letters) || ...); });
    return kept;
}

}  // namespace contest
