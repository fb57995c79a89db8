// Which workers are alive, by the heartbeats that they send each other through the server.
//
// Silence is measured in this worker's own heartbeats as they come back. So one that was paused or cut off does not
// take the others for dead, and no clocks are compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "crew.hpp"

namespace vigil::nats::detail {

class roll_call {
public:
    explicit roll_call(const crew& team);

    std::uint64_t own_id() const { return own_.id; }

    struct view {
        std::vector<std::uint64_t> alive;  // oldest first; empty until the others have had time to be heard
        bool is_complete = false;          // it has listened for a whole lease, so whoever is missing is dead
    };
    view look() const;

private:
    struct heartbeat {
        std::uint64_t id = 0;
        timestamp started{};   // only so that all agree on an order
        milliseconds lease{};  // 0 as it leaves

        BOOST_DESCRIBE_CLASS(heartbeat, (), (id, started, lease), (), ())
    };

    struct peer {
        timestamp started;
        milliseconds left;  // of its lease
    };

    void run(const std::stop_token& stop);
    void hear(const heartbeat& beat);

    const crew& team_;
    heartbeat own_;
    subscription heard_;
    mutable std::mutex mutex_;
    std::map<std::uint64_t, peer> peers_;
    int echoes_ = 0;
    std::jthread thread_;
};

}  // namespace vigil::nats::detail
