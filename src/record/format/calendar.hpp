#pragma once

#include <vigil/core/time.hpp>

#include <chrono>
#include <optional>

namespace vigil::record::detail {

// The start of the day, if it exists and lies in the years that a timestamp can hold in full.
inline std::optional<timestamp> midnight_of(int year, unsigned month, unsigned day) {
    if (year < 1678 || year > 2261) return std::nullopt;
    const auto date = std::chrono::year{year} / std::chrono::month{month} / std::chrono::day{day};
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days{date};
}

}  // namespace vigil::record::detail
