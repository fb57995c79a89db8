// What the examples share: a trading day's clock, and made-up prices that are the same everywhere.
#pragma once

#include <fmt/chrono.h>

#include <chrono>
#include <random>
#include <string>
#include <vigil/vigil.hpp>

namespace market {

using namespace std::chrono_literals;

inline constexpr vigil::timestamp open = std::chrono::sys_days{std::chrono::year{2024} / 3 / 14} + 9h + 30min;

inline std::string clock(vigil::timestamp time) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(time);
    return fmt::format("{:%T}.{:03}", fmt::gmtime(whole), (time - whole) / 1ms);
}

// The standard fixes what mt19937 yields, but not what its distributions make of that.
class dice {
public:
    int between(int low, int high) { return low + static_cast<int>(bits_() % static_cast<unsigned>(high - low + 1)); }

private:
    std::mt19937 bits_{2024};
};

}  // namespace market
