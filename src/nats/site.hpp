// What the members of a cluster in one process share. It never changes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connection.hpp"
#include "names.hpp"
#include "plan.hpp"

namespace vigil::nats::detail {

struct site {
    // Makes the cluster on the servers, or checks that the one there is the same.
    site(const cluster_options& options, std::vector<part_type> parts);

    names naming;
    plan layout;
    std::vector<std::string> definition;  // a line for each thing that the members must agree on
    std::uint64_t fingerprint;
    connection link;
};

}  // namespace vigil::nats::detail
