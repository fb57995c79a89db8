// The time for which a worker has a partition: a thread that runs it, renews its lease and saves it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <stop_token>
#include <thread>

#include "crew.hpp"
#include "lease.hpp"

namespace vigil::nats::detail {

class partition;

class tenure {
public:
    // The lease has just been won.
    tenure(crew& team, std::uint32_t number, partition_lease won);

    // Has it save the partition and let it go. Destroying it instead drops what is unsaved.
    void wind_down() { is_winding_down_ = true; }
    bool is_winding_down() const { return is_winding_down_; }

    bool is_over() const { return is_over_; }

    // Once it is over: what a new owner would run into as well.
    std::exception_ptr fatal_error() const { return fatal_; }

private:
    void run(const std::stop_token& stop);
    void serve(const jetstream& server);
    void serve_json(const std::stop_token& stop, std::uint64_t epoch);
    void renew(const jetstream& server);
    void save(const jetstream& server, partition& held);

    crew& team_;
    std::uint32_t number_;
    partition_lease lease_;
    std::atomic<bool> is_winding_down_ = false;
    std::atomic<bool> is_over_ = false;
    std::exception_ptr fatal_;
    std::jthread thread_;
};

}  // namespace vigil::nats::detail
