// Where a cluster has put its parts, and how its partitions are doing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vigil/core/time.hpp>

namespace vigil::nats {

struct placement {
    std::string part;
    std::optional<std::size_t> partition;  // none if it is spread over all
    std::string reason;                    // why it is not spread
    std::size_t stage = 0;                 // it may hear what the parts of earlier stages emit
};

// As its owner last reported it.
struct partition_status {
    std::string owner;                    // empty if it has none
    std::uint64_t epoch = 0;              // how often it has been taken
    std::optional<timestamp> renewed;     // by the server's clock
    std::uint64_t lag = 0;                // messages of its input that it has not read
    std::uint64_t unsaved = 0;            // those that a new owner would have to read
    std::optional<timestamp> time;        // up to which its matches are published
    std::optional<unsigned> waiting_for;  // the publisher that is furthest behind
    bool is_idle = false;                 // it has done all that it can with its input
};

}  // namespace vigil::nats
