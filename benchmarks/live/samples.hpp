// The times of single events, and their quantiles.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace samples {

using durations = std::vector<std::int64_t>;  // in nanoseconds

inline std::int64_t now() {
    return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

// The median, 99% and 99.99%: of each, the lowest that any pass has had.
struct quantiles {
    static constexpr std::array shares{0.5, 0.99, 0.9999};
    static constexpr auto none = std::numeric_limits<std::int64_t>::max();

    std::array<std::int64_t, shares.size()> best{none, none, none};

    void add_pass(durations& taken) {
        auto from = taken.begin();
        for (std::size_t i = 0; i < shares.size() && !taken.empty(); ++i) {
            const auto at = taken.begin() + static_cast<std::ptrdiff_t>(shares[i] * static_cast<double>(taken.size()));
            std::nth_element(from, at, taken.end());
            best[i] = std::min(best[i], *at);
            from = at;
        }
    }
};

inline double ratio(std::int64_t a, std::int64_t b) { return static_cast<double>(a) / static_cast<double>(b); }

}  // namespace samples
