// How a history is kept, and how a query is narrowed.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <vigil/subscription/filter.hpp>

namespace vigil::history {

// One id across types: {"order", {"Order.id", "order_id"}}. A field with no type in front is that of any type.
struct correlation {
    std::string name;
    std::vector<std::string> fields;
};

struct options {
    std::vector<correlation> correlations{};
    std::chrono::milliseconds interval{100};            // of real time, after which what has gathered is written
    std::chrono::milliseconds patience{5000};           // with a file that someone else has locked
    std::size_t buffer_bytes = std::size_t{16} << 20U;  // there are two: one fills while the other is written
    std::optional<std::uint64_t> most_bytes{};          // of the database, beyond which it is as if the disk were full
};

struct correlation_id {
    std::string correlation;
    filter_value id;
};

struct scope {
    std::optional<timestamp> from{};
    std::optional<timestamp> to{};  // the first time that is left out
    std::optional<correlation_id> about{};
    bool newest_first = false;
    std::optional<std::int64_t> after{};  // the number of the last entry of the page before
    std::optional<std::size_t> limit{};
};

// Entries that were lost, each with an error, while the file could not be written.
struct gap {
    timestamp first{};
    timestamp last{};
    std::uint64_t lost = 0;

    bool operator==(const gap&) const = default;
};

}  // namespace vigil::history
