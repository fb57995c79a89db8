// How two lists of alerts differ.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>
#include <vigil/testing/alert.hpp>
#include <vigil/testing/verdict.hpp>

namespace vigil::testing {

// Alerts are about the same thing if they have the same key and opened at the same time. So a longer deadline moves
// an alert, where it would otherwise remove one and add another. Each list is in order of time.
struct comparison {
    std::vector<alert> appeared;
    std::vector<alert> gone;
    std::vector<alert> moved;  // as the new version gives them
    std::size_t kept = 0;

    verdict unchanged() const;
};

// The counts, and the first few alerts of each list.
[[nodiscard]] std::string to_string(const comparison& changes);
inline std::ostream& operator<<(std::ostream& out, const comparison& changes) { return out << to_string(changes); }

[[nodiscard]] comparison compare(const std::vector<alert>& before, const std::vector<alert>& after);

}  // namespace vigil::testing
