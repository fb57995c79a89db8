// The lanes of a sharded engine, and the threads that take them through a round.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>
#include <vigil/live/worker.hpp>

#include "lane.hpp"

namespace vigil::live::detail {

class crew::team {
public:
    struct place {
        lane* on;
        core::any_runner* runner = nullptr;
    };

    commons shared;
    std::vector<std::vector<place>> places;  // by part and share

    team(const shard_options& options, const std::vector<part_profile>& parts, event_catalogue events, bool& engaged);

    // Also takes what the host's calls to parts have given out.
    void run(std::span<const input> inputs);

    // In the order in which one engine would have met them.
    std::vector<error> take_errors();

private:
    struct helper : worker {
        helper() = default;
        helper(const helper&) = delete;
        helper& operator=(const helper&) = delete;
        ~helper();

        bool has_started = false;
    };

    lane& lane_at(std::size_t shard, std::size_t stage);
    void serve(helper& self, shard& own);
    void wait(doorbell& bell, const auto& ready) const;

    std::vector<shard> shards_;
    alignas(apart) std::atomic<std::uint64_t> rounds_begun_{0};
    alignas(apart) std::atomic<std::size_t> still_working_{0};
    doorbell round_over_;
    std::vector<std::unique_ptr<helper>> helpers_;  // last, so that they stop first
};

}  // namespace vigil::live::detail
