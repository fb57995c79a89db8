// A worker takes its share of a cluster's partitions, and runs the rules on them.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>

namespace vigil::nats {

class cluster;

struct worker_options {
    std::string name{};                           // for status(); the host's name and the process id if empty
    std::chrono::milliseconds lease{3'000};       // how long the others wait for a silent worker
    std::chrono::milliseconds save_every{5'000};  // what a new owner would have to do again, at most
    // Is told of partitions taken and lost, of outages and of dead letters, one at a time. By default stderr is.
    std::function<void(const std::string& news)> notify{};
};

// Returns when it is told to stop, having saved its partitions and let them go. It outlasts any outage of the servers,
// and throws only what another try would not mend. Callbacks run on its threads, one at a time.
void run_worker(const cluster& target, const std::stop_token& stop = {}, const worker_options& options = {});

}  // namespace vigil::nats
