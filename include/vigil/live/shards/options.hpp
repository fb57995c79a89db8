// The settings of a sharded engine, and where it has put its parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/live/waiting.hpp>

namespace vigil::live {

// Either way, no two callbacks run at once.
enum class ordering : std::uint8_t {
    one_engine,  // a callback waits until every shard has done what comes before it
    as_found,    // it waits only for one that is running; those of one key or instance keep their order
};

struct shard_options {
    // The calling thread works as the first.
    std::size_t shards = 2;
    ordering order = ordering::one_engine;
    // The most events that are gathered before they are run.
    std::size_t batch = 16'384;
    waiting wait = waiting::sleep;
    // Empty, or one for each shard after the first.
    std::vector<int> cores = {};
};

struct placement {
    std::string part;
    std::optional<std::size_t> shard;  // none if it is spread over all
    std::string_view reason;           // why it is not spread
    std::size_t stage = 0;             // it may hear what the parts of earlier stages give out
};

}  // namespace vigil::live
