// What a durable engine leaves in each core's directory, for parts that keep something outside the snapshot.
#pragma once

#include <cstdint>
#include <vigil/core/engine_core.hpp>

namespace vigil::detail {

// The engine has gone back to this time, so it may have been given later inputs before.
struct recovery_point {
    timestamp time = never;
    std::uint64_t id = 0;  // of the recovery, if there was one

    static recovery_point& of(engine_core& core) { return core.listed.shared<recovery_point>({}); }
};

}  // namespace vigil::detail
