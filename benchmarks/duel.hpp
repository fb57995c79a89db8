// Times a feature beside a plain hand-written rival, in turns, and checks that both give the same result.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string_view>

namespace duel {

inline constexpr int passes = 5;

// The best time per item over the passes so far.
class stopwatch {
public:
    explicit stopwatch(std::size_t items) : items_(static_cast<double>(items)) {}

    [[gnu::noinline]] auto time(const auto& work) {
        const auto start = std::chrono::steady_clock::now();
        auto result = work();
        const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
        best_ = std::min(best_, took.count() / items_);
        return result;
    }

    double nanoseconds() const { return best_; }

private:
    double items_;
    double best_ = std::numeric_limits<double>::infinity();
};

inline void heading(std::string_view what) {
    fmt::print("{:<44}{:>10}{:>10}{:>8}\n", what, "plain ns", "vigil ns", "ratio");
}

// Each side does the whole job and returns a digest of what it found. The result is the ratio.
double race(std::string_view name, std::size_t items, const auto& plain, const auto& vigil) {
    stopwatch by_hand{items};
    stopwatch by_vigil{items};
    for (int pass = 0; pass < passes; ++pass) {
        const auto expected = by_hand.time(plain);
        if (by_vigil.time(vigil) != expected) throw std::logic_error{fmt::format("{}: the results differ", name)};
    }
    const double ratio = by_hand.nanoseconds() / by_vigil.nanoseconds();
    fmt::print("{:<44}{:>10.1f}{:>10.1f}{:>7.2f}x\n", name, by_hand.nanoseconds(), by_vigil.nanoseconds(), ratio);
    return ratio;
}

}  // namespace duel
