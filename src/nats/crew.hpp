// What the threads of one worker share.
#pragma once

#include <mutex>
#include <string>
#include <vigil/nats/worker.hpp>

#include "site.hpp"

namespace vigil::nats::detail {

struct crew {
    const site& here;
    worker_options options;
    std::mutex rules{};  // held while any of the user's rules run
    std::mutex news{};

    // How often a worker shows that it lives, and an owner renews its leases.
    static constexpr int beats_per_lease = 10;
    milliseconds beat() const { return options.lease / beats_per_lease; }

    void tell(const std::string& text) {
        const std::scoped_lock one_at_a_time{news};
        core::quietly([&] { options.notify(text); });
    }
};

}  // namespace vigil::nats::detail
