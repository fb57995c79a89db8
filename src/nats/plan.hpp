// Where each part runs, and which partitions each event goes to. Every member of a cluster works out the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include <vigil/nats/keys.hpp>
#include <vigil/nats/options.hpp>
#include <vigil/nats/program.hpp>
#include <vigil/nats/status.hpp>

#include "batch.hpp"

namespace vigil::nats::detail {

struct routed_type {
    const event_type* methods;
    std::string name;
    bool goes_everywhere = false;
    std::vector<const hearing*> keyings{};
    std::vector<std::uint32_t> homes{};  // of the whole parts that hear it

    // Whether a partition that gets such an event is sure to have its key.
    bool has_one_route() const { return !goes_everywhere && keyings.size() == 1 && homes.empty(); }
};

// A lane is the parts of one stage in one partition.
class plan {
public:
    // Throws cluster_error or std::invalid_argument.
    plan(const cluster_options& options, std::vector<part_type> given);
    plan(const plan&) = delete;
    plan& operator=(const plan&) = delete;

    std::uint32_t partitions;
    std::uint32_t awaited_publishers;
    std::uint32_t stages = 0;
    std::vector<part_type> parts;
    std::vector<placement> placements;
    std::vector<bool> is_published;
    std::vector<routed_type> types;

    std::optional<std::size_t> type_with(const char* token) const {
        for (std::size_t type = 0; type < types.size(); ++type) {
            if (types[type].methods->token == token) return type;
        }
        return std::nullopt;
    }

    void list_destinations(std::size_t type, const void* event, std::vector<std::uint32_t>& found) const;

    // The indexes of the lane's parts.
    std::vector<std::size_t> parts_in(std::uint32_t partition, std::uint32_t stage) const;

    // Whether later stages wait for this lane.
    bool feeds_others(std::uint32_t partition, std::uint32_t stage) const;
    bool has_lane_after(std::uint32_t partition, std::uint32_t stage) const;

    std::uint32_t source_of(std::uint32_t partition, std::uint32_t stage) const {
        return timeless_publisher + 1 + stage * partitions + partition;
    }

private:
    void list_types();
    void place_parts(const cluster_options& options);
    void route_types();

    std::vector<bool> feeds_later_stage_;  // by part
};

}  // namespace vigil::nats::detail
